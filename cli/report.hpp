// What a command prints: one list of facts, as text or as JSON.
#pragma once

#include <basalt/types.hpp>

#include <cstdio>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace basalt::cli {

struct Fact {
  std::string_view name;
  std::variant<Index, double, std::string> value;
};

using Report = std::vector<Fact>;

enum class Style : char { Text, Json };

/// Fails unless the stream took it all. In JSON, a number that is not finite is null.
void print(std::FILE* stream, const Report& report, Style style);

/// The same for several: paragraphs, or a JSON array.
void print(std::FILE* stream, const std::vector<Report>& reports, Style style);

}  // namespace basalt::cli
