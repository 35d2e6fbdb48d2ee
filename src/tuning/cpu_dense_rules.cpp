#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {

std::span<const Rule> cpu_dense_rules(DeviceFamily /*family*/) {
  static constexpr std::array rules{Rule{.m = from(33), .variant = halving(8)},
                                    Rule{.routines = {Routine::Geqrf}, .m = from(33), .variant = panels(32)},
                                    Rule{.routines = {Routine::Geqrf}, .m = from(33), .variant = panels(8)},
                                    Rule{.m = from(33), .k = from(8), .nrhs = from(8), .variant = panels(32)},
                                    Rule{.variant = general},
                                    Rule{.variant = split}};
  return rules;
}

}  // namespace basalt::tuning
