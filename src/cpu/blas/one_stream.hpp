// A kernel that reads several short runs side by side hops about in memory. Fetching them in order lets
// memory serve one stream.
#pragma once

#include <basalt/variants.hpp>

#include "cpu/simd/interleaved.hpp"
#include "cpu/simd/prefetch.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

/// How far ahead runs are fetched.
template <class T>
inline constexpr Index lead_entries = 8192 / sizeof(T);

/// Whether a product with few vectors is so small that its matrices may well be in a cache.
template <class T>
bool may_be_cached(const Problem& problem) {
  const Index entries = std::max({problem.m * problem.k, problem.n * problem.k, problem.m * problem.n});
  return static_cast<double>(problem.count) * static_cast<double>(entries) * sizeof(T) < 2e6;
}

template <class T>
BASALT_INLINE bool form_one_stream(Index run_length, Index run_step) {
  return run_step == run_length && run_length * Index{sizeof(T)} < 2048;
}

/// For a kernel that reads the pack at entry `at` of each of the runs that begin at `first`.
template <int Runs, class T>
BASALT_INLINE void fetch_as_one_stream(const T* first, Index at) {
  const auto* const next = reinterpret_cast<const char*>(first + at * Runs + lead_entries<T>);
  repeat(Fixed<divide_up<int>(Runs * sizeof(Entries<T>), cache_line)>(),
         [&](int line) BASALT_INLINE_LAMBDA { prefetch_line(next + line * cache_line); });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
