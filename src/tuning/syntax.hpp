// The grammar of tuning files. It knows no routine, condition or kernel, so it reads those of any release.
#pragma once

#include <basalt/queue.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace basalt::tuning {

inline constexpr std::string_view format_name = "basalt-tuning";
inline constexpr int format_version = 1;
/// In place of a kernel: the rule changes nothing.
inline constexpr std::string_view no_kernel = "default";

/// What tells one device's file from another's. Each part has only small letters, digits, '_' and '-'.
struct DeviceKey {
  std::string device;
  std::string name;
  std::string architecture;
  std::string processors;

  friend bool operator==(const DeviceKey&, const DeviceKey&) = default;
};

DeviceKey key_of(const Device& device);
/// The parts, joined by hyphens.
std::string to_string(const DeviceKey& key);

/// A name, and then words of the form key=value.
struct Phrase {
  std::string name;
  std::vector<std::pair<std::string, std::string>> settings;
};

std::string to_string(const Phrase& phrase);

struct WrittenRule {
  /// From 1.
  int line = 0;
  Phrase problems;
  Phrase variant;
};

struct Document {
  DeviceKey key;
  std::vector<WrittenRule> rules;
  /// Without their line endings.
  std::vector<std::string> lines;
  /// The line that says "end", from 1.
  int closing_line = 0;
};

// These throw Error, of kind Unavailable, with the reason for the refusal.
Phrase parse_phrase(std::string_view text);
Document parse(std::string_view text);
/// Empty if there is no such file.
std::optional<Document> read_document(const std::string& path, const DeviceKey& key);

[[noreturn]] void reject(const std::string& reason);
/// The start of `text` in quotes, with whatever a terminal would act on escaped.
std::string excerpt(std::string_view text);

}  // namespace basalt::tuning
