#include "cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <fstream>
#include <stdexcept>
#include <system_error>

namespace basalt::bench {
namespace {

using Fields = std::vector<std::string>;

std::string trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(spaces) + 1 - first));
}

Fields split(std::string_view line) {
  Fields fields(1);
  bool quoted = false;
  char previous = 0;
  for (const char c : line) {
    if (c == '"') {
      if (!quoted && previous == '"') fields.back() += c;
      quoted = !quoted;
    } else if (c == ',' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += c;
    }
    previous = c;
  }
  if (quoted) throw std::invalid_argument("a quotation mark is never closed");
  std::ranges::transform(fields, fields.begin(), trimmed);
  return fields;
}

void check_header(const Fields& header) {
  for (const std::string& column : split(case_header)) {
    if (std::ranges::count(header, column) != 1) {
      throw std::invalid_argument(fmt::format("the header must name the column '{}' once", column));
    }
  }
}

template <class Number>
bool parse(const std::string& text, Number& value) {
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  return error == std::errc{} && stop == end;
}

Case parse_case(const Fields& header, const Fields& fields, const std::string& place) {
  if (fields.size() != header.size()) {
    throw std::invalid_argument(
        fmt::format("the row has {} fields, but the header has {}", fields.size(), header.size()));
  }
  const auto text = [&](std::string_view column) {
    const auto found = std::ranges::find(header, column);
    return found == header.end() ? std::string() : *(fields.begin() + (found - header.begin()));
  };
  const auto require = [&](bool holds, std::string_view column, std::string_view rule) {
    if (holds) return;
    throw std::invalid_argument(fmt::format("{} is '{}', but must be {}", column, text(column), rule));
  };
  const auto size = [&](std::string_view column, Index least = 0) {
    Index value = 0;
    require(parse(text(column), value) && value >= least && value <= largest_size, column,
            fmt::format("a whole number from {} to {}", least, largest_size));
    return value;
  };

  require(!text("routine").empty(), "routine", "a routine's name");
  const std::string letter = text("prec");
  require(letter == "s" || letter == "d" || letter == "c" || letter == "z", "prec", "s, d, c or z");
  std::optional<Timing> peer;
  if (!text("peer_us").empty()) {
    double time = 0;
    require(parse(text("peer_us"), time) && std::isfinite(time) && time > 0, "peer_us", "a positive number");
    peer = {text("peer").empty() ? "peer" : text("peer"), time};
  }
  return {.place = place,
          .routine = text("routine"),
          .precision = static_cast<Precision>(letter.front()),
          .m = size("m"),
          .n = size("n"),
          .k = size("k"),
          .kl = size("kl"),
          .ku = size("ku"),
          .nrhs = size("nrhs"),
          .batch = size("batch", 1),
          .recorded_peer = peer};
}

}  // namespace

std::vector<Case> read_cases(const std::string& path) {
  std::ifstream file(path);
  Fields header;
  std::vector<Case> cases;
  std::string line;
  for (Index number = 1; std::getline(file, line); ++number) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (number == 1 && line.starts_with(byte_order_mark)) line.erase(0, byte_order_mark.size());
    const std::string place = fmt::format("{}:{}", path, number);
    try {
      const Fields fields = split(line);
      if (std::ranges::all_of(fields, &std::string::empty)) continue;
      if (header.empty()) {
        header = fields;
        check_header(header);
      } else {
        cases.push_back(parse_case(header, fields, place));
      }
    } catch (const std::invalid_argument& error) {
      throw std::runtime_error(fmt::format("{}: {}", place, error.what()));
    }
  }
  if (!file.eof()) throw std::system_error(errno, std::generic_category(), path);
  if (cases.empty()) throw std::runtime_error(fmt::format("{}: the file has no cases", path));
  return cases;
}

std::string to_csv(const Case& row) {
  return fmt::format("{},{},{},{},{},{},{},{},{}", row.routine, static_cast<char>(row.precision), row.m,
                     row.n, row.k, row.kl, row.ku, row.nrhs, row.batch);
}

std::string to_csv(std::string_view text) {
  if (text.find_first_of(",\"") == std::string_view::npos) return std::string(text);
  std::string field = "\"";
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

}  // namespace basalt::bench
