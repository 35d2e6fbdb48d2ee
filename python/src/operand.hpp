// A batch of matrices with any strides, as array libraries have them. nvcc compiles this too.
#pragma once

#include <basalt/views.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace basalt::python {

enum class Entry : char { Float = 's', Double = 'd', ComplexFloat = 'c', ComplexDouble = 'z', Int32 = 'i' };

constexpr bool is_complex(Entry entry) {
  return entry == Entry::ComplexFloat || entry == Entry::ComplexDouble;
}

constexpr Entry real_part(Entry entry) {
  if (entry == Entry::ComplexFloat) return Entry::Float;
  return entry == Entry::ComplexDouble ? Entry::Double : entry;
}

constexpr Index bytes_of(Entry entry) {
  return Index{real_part(entry) == Entry::Double ? 8 : 4} * (is_complex(entry) ? 2 : 1);
}

/// The dimensions that count the members, outermost first. Those that can be are merged.
struct Leading {
  static constexpr int most = 16;

  int rank = 0;
  std::array<Index, most> sizes{};
  std::array<Index, most> steps{};

  void append(Index size, Index step) {
    if (size == 1) return;
    if (rank > 0 && steps[rank - 1] == size * step) size *= sizes[--rank];
    sizes[rank] = size;
    steps[rank++] = step;
  }

  [[nodiscard]] constexpr Index offset(Index member) const {
    Index sum = 0;
    for (int d = rank - 1; d > 0; --d) {
      sum += member % sizes[d] * steps[d];
      member /= sizes[d];
    }
    return sum + member * steps[0];
  }
};

/// Steps count entries. The members are those from `first` on.
struct Operand {
  std::byte* data = nullptr;
  Entry entry = Entry::Double;
  Index rows = 0;
  Index columns = 0;
  Index row_step = 1;
  Index column_step = 0;
  Index count = 0;
  Index first = 0;
  Leading leading{};

  /// Column-major members that lie back to back.
  static Operand packed(std::byte* data, Entry entry, Index rows, Index columns, Index count) {
    Operand operand{data, entry, rows, columns, 1, rows, count};
    operand.leading.append(count, rows * columns);
    return operand;
  }

  template <class T>
  [[nodiscard]] constexpr T* member(Index k) const {
    return reinterpret_cast<T*>(data) + leading.offset(first + k);
  }

  [[nodiscard]] std::byte* start() const { return data + leading.offset(first) * bytes_of(entry); }
  [[nodiscard]] Index entries() const { return count * rows * columns; }
  [[nodiscard]] Index member_bytes() const { return rows * columns * bytes_of(entry); }
  [[nodiscard]] Index stride() const { return leading.steps[0]; }
  [[nodiscard]] Index ld() const { return std::max({Index{1}, rows, columns > 1 ? column_step : 0}); }

  /// Whether Basalt's routines take it as it is.
  [[nodiscard]] bool is_column_major() const {
    return leading.rank <= 1 && (rows <= 1 || row_step == 1) && (columns <= 1 || column_step >= rows);
  }
  [[nodiscard]] bool is_packed() const {
    return is_column_major() && ld() == rows && (count <= 1 || stride() == rows * columns);
  }
  /// Whether the entries fill one stretch of memory.
  [[nodiscard]] bool is_gapless() const { return is_packed() || transposed().is_packed(); }

  [[nodiscard]] Operand members(Index from, Index how_many) const {
    Operand part = *this;
    part.first += from;
    part.count = how_many;
    return part;
  }

  [[nodiscard]] Operand block(Index top, Index height, Index width) const {
    Operand part = *this;
    part.data += top * row_step * bytes_of(entry);
    part.rows = height;
    part.columns = width;
    return part;
  }

  [[nodiscard]] Operand transposed() const {
    Operand turned = *this;
    std::swap(turned.rows, turned.columns);
    std::swap(turned.row_step, turned.column_step);
    return turned;
  }

  template <class T>
  [[nodiscard]] MatrixBatch<T> matrices() const {
    return {strided(member<T>(0), stride(), count), rows, columns, ld()};
  }
  template <class T>
  [[nodiscard]] VectorBatch<T> vectors() const {
    return {strided(member<T>(0), stride(), count), rows};
  }
};

/// Calls `function.operator()<T>()` with the type of an operand that holds no integers.
template <class Function>
void with_scalar_of(const Operand& operand, const Function& function) {
  with_scalar(static_cast<Precision>(operand.entry), function);
}

/// The entries (i, j) with low <= i + slope * j <= high.
struct Region {
  static constexpr Index far = Index{1} << 60;

  Index slope = 0;
  Index low = -far;
  Index high = far;

  static Region nothing() { return {0, -1, -1}; }
  static Region diagonals(Index kl, Index ku) { return {-1, -ku, kl}; }
  static Region lower() { return diagonals(far, 0); }
  static Region upper() { return diagonals(0, far); }
  /// What SciPy's band storage holds of a matrix of order n: all but its corners.
  static Region stored_band(Index n, Index ku) { return {1, ku, n - 1 + ku}; }

  [[nodiscard]] constexpr Index begin(Index j, Index rows) const { return within(low - slope * j, rows); }
  [[nodiscard]] constexpr Index end(Index j, Index rows) const { return within(high - slope * j + 1, rows); }
  [[nodiscard]] constexpr bool contains(Index i, Index j) const {
    return low <= i + slope * j && i + slope * j <= high;
  }
  [[nodiscard]] bool covers(const Operand& a) const {
    return contains(0, 0) && contains(a.rows - 1, 0) && contains(0, a.columns - 1) &&
           contains(a.rows - 1, a.columns - 1);
  }

 private:
  static constexpr Index within(Index row, Index rows) { return row < 0 ? 0 : std::min(row, rows); }
};

}  // namespace basalt::python
