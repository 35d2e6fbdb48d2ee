#include "tuning/syntax.hpp"

#include <basalt/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace basalt::tuning {
namespace {

constexpr std::string_view spaces = " \t";
constexpr std::string_view arrow = "->";
constexpr std::size_t npos = std::string_view::npos;

/// Not std::tolower, which follows the caller's locale.
std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
  return text.substr(0, text.find_last_not_of(spaces) + 1);
}

/// Removes what stands before the first of `stops`, and returns it.
std::string_view take_until(std::string_view& text, std::string_view stops) {
  const std::string_view taken = text.substr(0, text.find_first_of(stops));
  text.remove_prefix(taken.size());
  return taken;
}

std::string slug(std::string_view text) {
  constexpr std::size_t longest = 100;
  std::string kept;
  for (const char letter : lower_case(text.substr(0, longest))) {
    if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || letter == '_') {
      kept += letter;
    } else if (!kept.empty() && !kept.ends_with('-')) {
      kept += '-';
    }
  }
  if (kept.ends_with('-')) kept.pop_back();
  return kept;
}

std::vector<std::string> split_lines(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::vector<std::string> lines;
  while (!text.empty()) {
    lines.emplace_back(take_until(text, "\r\n"));
    text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  }
  return lines;
}

void check_opening(std::string_view line) {
  std::string_view version = line;
  if (take_until(version, spaces) != format_name) {
    reject(fmt::format("a tuning file begins with \"{} {}\", not {}", format_name, format_version,
                       excerpt(line)));
  }
  version = trimmed(version);
  if (version != std::to_string(format_version)) {
    reject(fmt::format("the format's version is {}, but this Basalt reads only {}", excerpt(version),
                       format_version));
  }
}

/// Other facts than these are for people, or for later releases.
void note_fact(DeviceKey& key, std::string_view name, std::string_view value) {
  if (name == "device") key.device = slug(value);
  if (name == "name") key.name = slug(value);
  if (name == "architecture") key.architecture = slug(value);
  if (name == "processors") key.processors = slug(value);
}

void add_line(Document& document, int number, std::string_view line) {
  if (document.closing_line != 0) reject("only comments may follow \"end\"");
  if (const std::size_t at = line.find(arrow); at != npos) {
    document.rules.push_back(
        {number, parse_phrase(line.substr(0, at)), parse_phrase(line.substr(at + arrow.size()))});
  } else if (const std::size_t colon = line.find(':'); colon != npos) {
    note_fact(document.key, trimmed(line.substr(0, colon)), line.substr(colon + 1));
  } else if (line == "end") {
    document.closing_line = number;
  } else {
    reject(fmt::format("{} is neither \"name: value\" nor \"problems -> variant\"", excerpt(line)));
  }
}

std::optional<std::string> read_text(const std::string& path) {
  namespace fs = std::filesystem;
  constexpr std::size_t most_bytes = std::size_t{4} << 20;
  std::error_code error;
  const fs::file_type type = fs::status(path, error).type();
  if (type == fs::file_type::not_found) return std::nullopt;
  // A pipe would keep the queue waiting.
  if (!error && type != fs::file_type::regular) reject("it is not a regular file");
  const std::size_t bytes = fs::file_size(path, error);
  if (error) reject("it cannot be read: " + error.message());
  if (bytes > most_bytes) reject(fmt::format("it has {} bytes, but may have at most {}", bytes, most_bytes));

  std::ifstream file(path, std::ios::binary);
  // A tuner may have replaced the file since it was measured.
  std::string text;
  for (std::array<char, 4096> piece; file && text.size() <= most_bytes;) {
    file.read(piece.data(), piece.size());
    text.append(piece.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (!file.eof()) reject("it cannot be read: " + std::generic_category().message(errno));
  return text;
}

std::string_view name_of(DeviceKind kind) {
  switch (kind) {
    case DeviceKind::Cpu:
      return "cpu";
    case DeviceKind::Cuda:
      return "cuda";
    case DeviceKind::OpenMp:
      return "openmp";
    case DeviceKind::Hip:
      return "hip";
  }
  return "unknown";
}

}  // namespace

void reject(const std::string& reason) { throw Error(Error::Kind::Unavailable, reason); }

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

DeviceKey key_of(const Device& device) {
  return {std::string(name_of(device.kind)), slug(device.name), slug(device.architecture),
          std::to_string(device.processors)};
}

std::string to_string(const DeviceKey& key) {
  return fmt::format("{}-{}-{}-{}", key.device, key.name, key.architecture, key.processors);
}

std::string to_string(const Phrase& phrase) {
  std::string text = phrase.name;
  for (const auto& [key, value] : phrase.settings) text += fmt::format(" {}={}", key, value);
  return text;
}

Phrase parse_phrase(std::string_view text) {
  const std::string lower = lower_case(text);
  std::string_view rest = trimmed(lower);
  Phrase phrase{.name = std::string(take_until(rest, spaces)), .settings = {}};
  if (phrase.name.empty() || phrase.name.contains('=')) reject("each side of \"->\" must begin with a name");
  while (!(rest = trimmed(rest)).empty()) {
    const std::string_view setting = rest;
    const std::string_view key = take_until(rest, " \t=");
    rest = trimmed(rest);
    const std::string_view value =
        rest.starts_with('=') ? take_until(rest = trimmed(rest.substr(1)), spaces) : "";
    if (key.empty() || value.empty()) reject(fmt::format("expected key=value at {}", excerpt(setting)));
    phrase.settings.emplace_back(key, value);
  }
  return phrase;
}

Document parse(std::string_view text) {
  if (text.contains('\0')) reject("it is binary or UTF-16, but must be ASCII or UTF-8 text");
  Document document;
  document.lines = split_lines(text);
  bool is_open = false;
  int number = 0;
  for (const std::string_view whole : document.lines) {
    ++number;
    const std::string line = lower_case(trimmed(whole.substr(0, whole.find('#'))));
    if (line.empty()) continue;
    try {
      if (is_open) {
        add_line(document, number, line);
      } else {
        check_opening(line);
        is_open = true;
      }
    } catch (const Error& error) {
      reject(fmt::format("line {}: {}", number, error.what()));
    }
  }
  if (!is_open) reject("it is empty");
  if (document.closing_line == 0) reject("it is cut short: the last line must be \"end\"");
  return document;
}

std::optional<Document> read_document(const std::string& path, const DeviceKey& key) {
  const std::optional<std::string> text = read_text(path);
  if (!text) return std::nullopt;
  Document document = parse(*text);
  if (document.key != key) {
    reject(fmt::format("it is for the device {}, not {}", to_string(document.key), to_string(key)));
  }
  return document;
}

}  // namespace basalt::tuning
