// What the reader promises for any input at all.
#pragma once

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

#include "matrix.hpp"

namespace basalt::cli {

inline bool is_valid(const SparseMatrix& a) {
  std::set<std::pair<Index, Index>> seen;
  return std::ranges::all_of(a.entries, [&](const Entry& entry) {
    const bool is_inside =
        entry.row >= 0 && entry.row < a.rows && entry.column >= 0 && entry.column < a.columns;
    return is_inside && is_finite(entry.value) && entry.value != 0.0 &&
           seen.emplace(entry.row, entry.column).second;
  });
}

/// Whether a message is free of control characters.
inline bool is_harmless(std::string_view message) {
  return std::ranges::none_of(message, [](unsigned char letter) { return letter < ' ' || letter == '\x7f'; });
}

}  // namespace basalt::cli
