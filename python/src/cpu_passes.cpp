#include <cstring>
#include <limits>
#include <span>

#include "determinant.hpp"
#include "passes.hpp"

namespace basalt::python::cpu {
namespace {

/// Leaves the rest as it is.
template <class T>
void copy_region(const Operand& from, const Operand& to, const Changes changes) {
  const Index rows = to.rows;
  const Index step = from.row_step;
  for (Index k = 0; k < to.count; ++k) {
    const T* source = from.member<T>(k);
    T* target = to.member<T>(k);
    for (Index j = 0; j < to.columns; ++j, source += from.column_step, target += to.column_step) {
      const Index end = changes.region.end(j, rows);
      for (Index i = changes.region.begin(j, rows); i < end; ++i)
        target[i] = source[i * step].changed(changes);
    }
  }
}

template <class T>
void clear_rest(const Operand& a, const Region region) {
  for (Index k = 0; k < a.count; ++k) {
    T* column = a.member<T>(k);
    for (Index j = 0; j < a.columns; ++j, column += a.column_step) {
      std::fill(column, column + region.begin(j, a.rows), T{});
      std::fill(column + region.end(j, a.rows), column + a.rows, T{});
    }
  }
}

constexpr Index most_masked_bytes = 8 << 10;

/// For many small packed members, one masked loop is far quicker than the short loops of their columns.
void copy_masked(const Operand& from, const Operand& to, const Region region) {
  using Word [[gnu::may_alias]] = std::uint32_t;
  const Index entry_words = bytes_of(to.entry) / Index{sizeof(Word)};
  const Index words = to.rows * to.columns * entry_words;
  std::array<std::uint32_t, most_masked_bytes / sizeof(Word)> mask;
  std::fill_n(mask.begin(), words, 0);
  for (Index j = 0; j < to.columns; ++j) {
    const auto at = [&](Index i) { return mask.begin() + (i + j * to.rows) * entry_words; };
    std::fill(at(region.begin(j, to.rows)), at(region.end(j, to.rows)), ~0U);
  }
  const auto* source = reinterpret_cast<const Word*>(from.start());
  auto* target = reinterpret_cast<Word*>(to.start());
  for (Index k = 0; k < to.count; ++k, source += words, target += words) {
#pragma GCC ivdep
    for (Index w = 0; w < words; ++w) target[w] = source[w] & mask[w];
  }
}

/// Copies whole members with a fixed number of rows, such as the diagonals of a narrow band.
template <class T, Index rows>
void copy_short_columns(const Operand& from, const Operand& to) {
  const Index columns = to.columns;
  const Index row_step = from.row_step;
  const Index source_step = from.column_step;
  const Index target_step = to.column_step;
  for (Index k = 0; k < to.count; ++k) {
    const T* source = from.member<T>(k);
    T* target = to.member<T>(k);
    for (Index j = 0; j < columns; ++j, source += source_step, target += target_step) {
      for (Index i = 0; i < rows; ++i) target[i] = source[i * row_step];
    }
  }
}

template <class T, Index rows = most_short_rows>
void copy_short(const Operand& from, const Operand& to) {
  if (to.rows == rows) return copy_short_columns<T, rows>(from, to);
  if constexpr (rows > 1) copy_short<T, rows - 1>(from, to);
}

/// Adding one to an exponent of all ones carries into the sign bit. Unlike a comparison, this vectorises.
template <class Real>
bool are_finite(const std::byte* data, Index bytes) {
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  constexpr Bits sign = ~(~Bits{} >> 1U);
  constexpr Bits one = Bits{1} << (std::numeric_limits<Real>::digits - 1);
  Bits carries = 0;
#pragma GCC unroll 4
  for (Index i = 0; i < bytes / Index{sizeof(Bits)}; ++i) {
    Bits bits = 0;
    std::memcpy(&bits, data + i * sizeof bits, sizeof bits);
    carries |= (bits & ~sign) + one;
  }
  return (carries & sign) == 0;
}

template <class T>
bool is_plainly_good(const Operand& a) {
  using Part = decltype(T::part)::value_type;
  if (!a.is_gapless()) return false;
  if constexpr (std::is_integral_v<Part>) {
    Part any = 0;
    for (const Part info : std::span(a.member<Part>(0), a.entries())) any |= info;
    return any == 0;
  } else {
    return are_finite<Part>(a.start(), a.count * a.member_bytes());
  }
}

template <class T>
bool has_bad(const Operand& a, const Region& region) {
  if (is_plainly_good<T>(a)) return false;
  bool found = false;
  for (Index k = 0; k < a.count; ++k) {
    const T* column = a.member<T>(k);
    for (Index j = 0; j < a.columns; ++j, column += a.column_step) {
      const Index end = region.end(j, a.rows);
      for (Index i = region.begin(j, a.rows); i < end; ++i) found |= column[i * a.row_step].is_bad();
    }
  }
  return found;
}

}  // namespace

void copy(const Operand& from, const Operand& to, const Changes& changes) {
  const bool is_plain = !changes.alters_values() && !changes.keeps_rest;
  const bool clears = !changes.keeps_rest && !changes.region.covers(to);
  const bool is_flat = is_plain && from.is_packed() && to.is_packed();
  if (is_flat && clears && to.count >= 16 && to.member_bytes() <= most_masked_bytes)
    return copy_masked(from, to, changes.region);
  with_numbers(to.entry, [&]<class T>(T) {
    if (is_flat) {
      if (from.start() != to.start()) std::memcpy(to.start(), from.start(), to.count * to.member_bytes());
    } else if (is_plain && !clears && to.rows <= most_short_rows) {
      copy_short<T>(from, to);
    } else {
      copy_region<T>(from, to, changes);
    }
    if (clears) clear_rest<T>(to, changes.region);
  });
}

void determinants(const Determinant& job) {
  with_numbers(job.lu.entry, [&]<class T>(T) {
    for (Index k = 0; k < job.lu.count; ++k) job.of_member<T>(k);
  });
}

bool has_bad_entry(const Operand& a, const Region& region) {
  bool found = false;
  with_numbers(a.entry, [&]<class T>(T) { found = has_bad<T>(a, region); });
  return found;
}

}  // namespace basalt::python::cpu
