#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> gpu_blas_rules() {
  static constexpr std::array rules{Rule{.variant = general}};
  return rules;
}

}  // namespace basalt::tuning
