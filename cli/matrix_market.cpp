#include "matrix_market.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <tuple>
#include <utility>
#include <vector>

#include "memory.hpp"
#include "words.hpp"

namespace basalt::cli {
namespace {

Index read_index(const LineReader& reader, Words& words, std::string_view what, Index size) {
  const Index index = words.whole_number(what);
  if (index < 1 || index > size) reader.reject("the {} {} is outside the range 1 to {}", what, index, size);
  return index - 1;
}

/// Reads the rest of an entry's line.
Number read_value(const LineReader& reader, Words& words, Field field) {
  if (field == Field::Pattern) {
    words.finish("indices of a pattern entry");
    return 1;
  }
  if (field == Field::Complex) {
    const Number value{words.number("real part"), words.number("imaginary part")};
    words.finish("imaginary part");
    return value;
  }
  const double value = words.number("value");
  if (field == Field::Integer && value != std::trunc(value)) {
    reader.reject("the value {} is not an integer, as the banner says it is", value);
  }
  words.finish("value; the banner calls for one value a line");
  return value;
}

void check_diagonal(const LineReader& reader, Number value, Symmetry symmetry) {
  if (symmetry == Symmetry::SkewSymmetric && value != 0.0) {
    reader.reject("the diagonal of a skew-symmetric matrix must be zero");
  }
  if (symmetry == Symmetry::Hermitian && value.imag() != 0) {
    reader.reject("the diagonal of a Hermitian matrix must be real, but has the imaginary part {}",
                  value.imag());
  }
}

/// The row at which an array's listing of a column begins.
Index first_row(Index column, Symmetry symmetry) {
  if (symmetry == Symmetry::General) return 0;
  return symmetry == Symmetry::SkewSymmetric ? column + 1 : column;
}

/// An array's header does not tell how many of its values are nonzero, so memory is checked as they come.
void append(const LineReader& reader, std::vector<Entry>& entries, Entry entry) {
  if (entries.size() == entries.capacity()) {
    const std::size_t capacity = std::max<std::size_t>(2 * entries.size(), 4096);
    require_host_memory(static_cast<double>(capacity) * sizeof(Entry),
                        reader.place(entry.line) + ": reading on");
    entries.reserve(capacity);
  }
  entries.push_back(entry);
}

std::vector<Entry> read_entries(LineReader& reader, const Header& header) {
  const bool is_array = header.format == Format::Array;
  std::vector<Entry> entries;
  const Index most_entries = header.entries * (header.symmetry == Symmetry::General ? 1 : 2);
  if (!is_array || static_cast<double>(most_entries) * sizeof(Entry) <= available_host_bytes())
    entries.reserve(most_entries);

  Index row = first_row(0, header.symmetry);
  Index column = 0;
  for (Index done = 0; done < header.entries; ++done) {
    Words words = next_words(reader);
    if (words.empty()) {
      reader.reject("the file ends after {} of its {} entries; is it truncated?", done, header.entries);
    }
    if (!is_array) {
      row = read_index(reader, words, "row index", header.rows);
      column = read_index(reader, words, "column index", header.columns);
    }
    const Number value = read_value(reader, words, header.field);
    if (row == column) check_diagonal(reader, value, header.symmetry);
    if (!is_array || value != 0.0) append(reader, entries, {row, column, value, reader.line()});
    if (is_array && ++row == header.rows) row = first_row(++column, header.symmetry);
  }
  if (!next_words(reader).empty()) {
    reader.reject("more entries than the {} that the size line calls for", header.entries);
  }
  return entries;
}

/// Leaves one entry a position, or none where the sum is zero.
void sum_duplicates(const LineReader& reader, std::vector<Entry>& entries, Symmetry symmetry) {
  // Under a symmetry, (i, j) and (j, i) are one position.
  const auto by_row = [&](const Entry& entry) {
    const bool is_mirrored = symmetry != Symmetry::General && entry.row < entry.column;
    return is_mirrored ? std::pair(entry.column, entry.row) : std::pair(entry.row, entry.column);
  };
  const auto by_column = [&](const Entry& entry) {
    const auto [row, column] = by_row(entry);
    return std::tuple(column, row, entry.line);
  };
  // Either order brings duplicates together, and most files have one of them.
  if (!std::ranges::is_sorted(entries, {}, by_column) && !std::ranges::is_sorted(entries, {}, by_row)) {
    std::ranges::sort(entries, {}, by_column);
  }

  auto kept = entries.begin();
  for (auto next = entries.begin(); next != entries.end();) {
    Entry sum = *next;
    for (++next; next != entries.end() && by_row(*next) == by_row(sum); ++next) {
      if (next->row != sum.row) {
        fail(
            "{}: entry ({}, {}) mirrors the one on line {}; list one triangle, or declare the matrix general",
            reader.place(next->line), next->row + 1, next->column + 1, sum.line);
      }
      sum.value += next->value;
      if (!is_finite(sum.value)) {
        fail("{}: the sum of the entries at ({}, {}) overflows", reader.place(next->line), sum.row + 1,
             sum.column + 1);
      }
    }
    if (sum.value != 0.0) *kept++ = sum;
  }
  entries.erase(kept, entries.end());
}

void add_mirror_images(const LineReader& reader, std::vector<Entry>& entries, Symmetry symmetry) {
  const std::size_t listed = entries.size();
  for (std::size_t i = 0; i < listed; ++i) {
    Entry image = entries[i];
    if (image.row == image.column) continue;
    std::swap(image.row, image.column);
    if (symmetry == Symmetry::SkewSymmetric) image.value = -image.value;
    if (symmetry == Symmetry::Hermitian) image.value = std::conj(image.value);
    append(reader, entries, image);
  }
}

}  // namespace

MatrixFile read_matrix_market(const std::string& path) {
  LineReader reader(path);
  const Header header = read_header(reader);
  std::vector<Entry> entries = read_entries(reader, header);
  sum_duplicates(reader, entries, header.symmetry);
  if (header.symmetry != Symmetry::General) add_mirror_images(reader, entries, header.symmetry);
  return {header, {header.rows, header.columns, std::move(entries)}};
}

void write_matrix_market(OutputFile& file, const DenseMatrix& matrix, Field field) {
  file.write(fmt::format("%%MatrixMarket matrix array {} general\n{} {}\n", to_string(field), matrix.rows,
                         matrix.columns));
  for (const Number value : matrix.values) {
    file.write(field == Field::Complex ? fmt::format("{} {}\n", value.real(), value.imag())
                                       : fmt::format("{}\n", value.real()));
  }
}

}  // namespace basalt::cli
