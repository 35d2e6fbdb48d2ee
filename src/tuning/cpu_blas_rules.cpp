#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> cpu_blas_rules(DeviceFamily /*family*/) {
  static constexpr std::array rules{Rule{.variant = general}};
  return rules;
}

}  // namespace basalt::tuning
