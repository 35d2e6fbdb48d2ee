#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

constexpr Variant lanes{.kernel = "dense_lanes"};
constexpr Variant columns{.kernel = "dense_columns"};
constexpr Variant reflectors(int block) { return {.kernel = "dense_columns", .block = block}; }
constexpr Routines solves{Routine::Getrs, Routine::Gesv, Routine::Potrs, Routine::Posv};

constexpr std::array rules{Rule{.m = up_to(32), .n = up_to(32), .count = from(4), .variant = lanes},
                           Rule{.routines = solves, .nrhs = from(4), .variant = split},
                           Rule{.routines = {Routine::Getrs, Routine::Potrs}, .variant = columns},
                           Rule{.n = up_to(256), .variant = columns},
                           Rule{.n = up_to(256), .variant = reflectors(16)},
                           Rule{.variant = halving(32)},
                           Rule{.routines = {Routine::Geqrf}, .variant = panels(64)},
                           Rule{.nrhs = from(32), .variant = panels(64)},
                           Rule{.variant = reflectors(16)},
                           Rule{.variant = split},
                           Rule{.variant = general}};

}  // namespace

std::span<const Rule> cpu_dense_rules(DeviceFamily /*family*/) { return rules; }

}  // namespace basalt::tuning
