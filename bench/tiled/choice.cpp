#include <algorithm>
#include <array>

#include "tiled/tiled.hpp"

namespace basalt::bench {

bool is_tiled(const Case& row) {
  constexpr std::array<std::string_view, 8> routines{"gemm",  "symm",  "potrf", "getrf",
                                                     "geqrf", "gelqf", "unmqr", "unmlq"};
  std::string_view name = row.routine;
  const bool is_on_host = name.ends_with("_host");
  if (is_on_host) name.remove_suffix(std::string_view("_host").size());
  return row.batch == 1 && std::ranges::contains(routines, name) &&
         (is_on_host || row.m * row.n >= Index{1} << 22);
}

}  // namespace basalt::bench
