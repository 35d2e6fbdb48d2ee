// Where a call of the LAPACK front end runs.
#pragma once

#include <basalt/basalt.hpp>
#include <basalt/tile/lapack.hpp>

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace basalt::lapack {

const Queue& queue();

/// Whether the geometric mean of a problem's three sizes has reached the tile threshold.
bool goes_to_tiles(Index m, Index n, Index k);

/// Counts the calling thread's call, once it is done, if the user asked for counts.
void count_call(const char* routine);

/// `batched(info)` runs the problem as a batch of one. Returns the info of either, or 0 if it has none.
template <class Tiled, class Batched>
Info route([[maybe_unused]] Index m, [[maybe_unused]] Index n, [[maybe_unused]] Index k,
           [[maybe_unused]] const Tiled& tiled, const Batched& batched) {
#ifdef BASALT_HAS_TILE
  if (goes_to_tiles(m, n, k)) {
    if constexpr (std::is_void_v<decltype(tiled())>) {
      tiled();
      return 0;
    } else {
      return tiled();
    }
  }
#endif
  Info info = 0;
  batched(std::span(&info, 1));
  return info;
}

/// Takes the position of each argument, with whether it is valid. Returns 0, or minus the first that is not.
inline Info first_invalid(std::initializer_list<std::pair<Info, bool>> arguments) {
  const auto* const bad = std::ranges::find(arguments, false, &std::pair<Info, bool>::second);
  return bad == arguments.end() ? 0 : -bad->first;
}

template <class Option>
bool is_one_of(Option option, std::string_view letters) {
  return letters.contains(static_cast<char>(option));
}

inline bool holds_rows(Index ld, Index rows) { return ld >= std::max<Index>(rows, 1); }

template <class T>
MatrixBatch<T> matrix(T* data, Index rows, Index columns, Index ld) {
  return {single(data), rows, columns, ld};
}

template <class T>
VectorBatch<T> vector(T* data, Index size) {
  return {single(data), size};
}

template <class T>
T conjugated(T x) {
  if constexpr (std::floating_point<T>) {
    return x;
  } else {
    return std::conj(x);
  }
}

}  // namespace basalt::lapack
