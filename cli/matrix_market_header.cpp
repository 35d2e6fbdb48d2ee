#include "matrix_market_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstddef>
#include <vector>

#include "matrix.hpp"
#include "memory.hpp"
#include "words.hpp"

namespace basalt::cli {
namespace {

template <class Value>
struct Keyword {
  std::string_view name;
  Value value;
};

constexpr auto formats =
    std::to_array<Keyword<Format>>({{"coordinate", Format::Coordinate}, {"array", Format::Array}});
// The last two are not NIST's, but other programs write them.
constexpr auto fields = std::to_array<Keyword<Field>>({{"real", Field::Real},
                                                       {"integer", Field::Integer},
                                                       {"complex", Field::Complex},
                                                       {"pattern", Field::Pattern},
                                                       {"double", Field::Real},
                                                       {"unsigned-integer", Field::Integer}});
constexpr auto symmetries = std::to_array<Keyword<Symmetry>>({{"general", Symmetry::General},
                                                              {"symmetric", Symmetry::Symmetric},
                                                              {"skew-symmetric", Symmetry::SkewSymmetric},
                                                              {"hermitian", Symmetry::Hermitian}});

bool spells(std::string_view word, std::string_view lower_case) {
  return std::ranges::equal(word, lower_case, {}, [](unsigned char letter) { return std::tolower(letter); });
}

template <class Value, std::size_t count>
Value read_keyword(const LineReader& reader, Words& words, std::string_view what,
                   const std::array<Keyword<Value>, count>& keywords) {
  const std::string_view word = words.word(what);
  std::vector<std::string_view> names;
  for (const auto& [name, value] : keywords) {
    if (spells(word, name)) return value;
    names.push_back(name);
  }
  reader.reject("the {} {} is not one of {}", what, excerpt(word), fmt::join(names, ", "));
}

template <class Value, std::size_t count>
std::string_view name_of(Value value, const std::array<Keyword<Value>, count>& keywords) {
  return std::ranges::find(keywords, value, &Keyword<Value>::value)->name;
}

/// The words after "%%MatrixMarket", which is the first thing in a file.
Words find_banner(LineReader& reader) {
  while (const auto line = reader.next()) {
    const std::size_t start = line->find_first_not_of(" \t%");
    if (start == std::string_view::npos) continue;
    constexpr std::string_view mark = "matrixmarket";
    if (spells(line->substr(start, mark.size()), mark)) return {reader, line->substr(start + mark.size())};
    reader.reject(
        "expected a banner such as \"%%MatrixMarket matrix coordinate real general\", found {}; "
        "the file must be plain text, not binary, compressed or UTF-16",
        excerpt(*line));
  }
  reader.reject("the file is empty");
}

Header read_banner(LineReader& reader) {
  Words words = find_banner(reader);
  if (const std::string_view object = words.word("word \"matrix\""); !spells(object, "matrix")) {
    reader.reject("the object {} is not \"matrix\"", excerpt(object));
  }
  const Header header{.format = read_keyword(reader, words, "format", formats),
                      .field = read_keyword(reader, words, "field", fields),
                      .symmetry = read_keyword(reader, words, "symmetry", symmetries)};
  words.finish("symmetry");
  if (header.field == Field::Pattern && header.format == Format::Array) {
    reader.reject("a pattern matrix must have the coordinate format");
  }
  if (header.field == Field::Pattern && header.symmetry == Symmetry::SkewSymmetric) {
    reader.reject("a pattern matrix cannot be skew-symmetric");
  }
  return header;
}

double claimed_bytes(const Header& header) {
  if (header.format == Format::Array) {
    return static_cast<double>(header.rows) * static_cast<double>(header.columns) * sizeof(double);
  }
  return static_cast<double>(header.entries) * sizeof(Entry) * (header.symmetry == Symmetry::General ? 1 : 2);
}

Index array_entries(const Header& header) {
  const Index n = header.columns;
  if (header.symmetry == Symmetry::General) return header.rows * n;
  return header.symmetry == Symmetry::SkewSymmetric ? n * (n - 1) / 2 : n * (n + 1) / 2;
}

}  // namespace

Header read_header(LineReader& reader) {
  Header header = read_banner(reader);
  Words words = next_words(reader);
  if (words.empty()) reader.reject("the file ends before the size line; is it truncated?");
  header.rows = words.whole_number("number of rows");
  header.columns = words.whole_number("number of columns");
  if (header.format == Format::Coordinate) header.entries = words.whole_number("number of entries");
  words.finish(fmt::format("sizes of a matrix in {} format", to_string(header.format)));

  if (header.symmetry != Symmetry::General && header.rows != header.columns) {
    reader.reject("a {} matrix must be square, but this one is {} x {}", to_string(header.symmetry),
                  header.rows, header.columns);
  }
  require_host_memory(claimed_bytes(header), reader.place(reader.line()) + ": a matrix of this size");
  if (header.format == Format::Array) header.entries = array_entries(header);
  return header;
}

std::string_view to_string(Format format) { return name_of(format, formats); }
std::string_view to_string(Field field) { return name_of(field, fields); }
std::string_view to_string(Symmetry symmetry) { return name_of(symmetry, symmetries); }

}  // namespace basalt::cli
