#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> gpu_dense_rules() {
  static constexpr std::array rules{Rule{.variant = {.kernel = "general", .threads = 128}},
                                    Rule{.variant = split}};
  return rules;
}

}  // namespace basalt::tuning
