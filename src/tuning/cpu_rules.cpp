#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> cpu_rules(DeviceFamily /*family*/) {
  static constexpr std::array rules{Rule{.variant = {.kernel = "general"}}};
  return rules;
}

}  // namespace basalt::tuning
