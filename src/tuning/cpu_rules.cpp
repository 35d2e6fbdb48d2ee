// The crossovers were measured with AVX-512 and AVX2. They lie close enough for one table to serve all.
#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

constexpr Variant scalar{.kernel = "scalar"};
constexpr Variant columns{.kernel = "columns"};
constexpr Variant rhs_lanes{.kernel = "rhs_lanes", .block = 1024};
// A solve gains from finding all the factors still in scratch; gbtrf has no use for them.
constexpr Variant lanes{.kernel = "lanes", .block = 1024};
constexpr Variant short_lanes{.kernel = "lanes", .block = 128};

constexpr Variant blocked(int block) { return {.kernel = "blocked", .block = block}; }

constexpr Routines gbtrf{Routine::Gbtrf};
constexpr Routines gbtrs{Routine::Gbtrs};
constexpr Routines gbsv{Routine::Gbsv};
constexpr Routines factoring{Routine::Gbtrf, Routine::Gbsv};

// clang-format off
constexpr std::array rules{
    // First, because here the search of this table is a large part of the call.
    Rule{.n = up_to(12), .nrhs = up_to(2), .count = up_to(2), .variant = scalar},

    // Enough right-hand sides to fill the lanes.
    Rule{.routines = gbtrs, .nrhs = from(12), .variant = rhs_lanes},
    Rule{.routines = gbtrs, .precisions = "dz", .nrhs = from(8), .variant = rhs_lanes},
    Rule{.routines = gbsv, .nrhs = from(12), .variant = split},

    // Without subdiagonals there is nothing to eliminate.
    Rule{.routines = gbtrf, .kl = up_to(0), .variant = scalar},
    Rule{.routines = gbsv, .kl = up_to(0), .ku = from(13), .variant = split},

    // Narrow bands take a member a lane. The narrower they are, the more idle lanes they can afford.
    Rule{.routines = gbtrf, .kl = up_to(4), .ku = up_to(8), .count = from(3), .variant = short_lanes},
    Rule{.kl = up_to(4), .ku = up_to(8), .count = from(3), .variant = lanes},

    Rule{.routines = gbtrs, .precisions = "s", .kl = up_to(9), .ku = up_to(9), .count = from(12), .variant = lanes},
    Rule{.routines = gbtrs, .ops = "TC", .kl = up_to(8), .ku = up_to(8), .count = from(8), .variant = lanes},
    Rule{.routines = gbtrs, .kl = up_to(8), .ku = up_to(8), .nrhs = from(2), .count = from(8), .variant = lanes},
    Rule{.routines = gbtrs, .precisions = "dc", .kl = up_to(6), .ku = up_to(6), .count = from(8), .variant = lanes},
    Rule{.routines = gbtrs, .kl = up_to(24), .ku = up_to(24), .nrhs = from(3), .variant = rhs_lanes},
    Rule{.routines = gbtrs, .nrhs = from(6), .variant = rhs_lanes},
    Rule{.routines = gbtrs, .ops = "TC", .kl = up_to(10), .ku = up_to(10), .variant = scalar},
    Rule{.routines = gbtrs, .kl = up_to(5), .ku = up_to(8), .variant = scalar},
    Rule{.routines = gbtrs, .variant = columns},

    Rule{.routines = gbtrf, .kl = up_to(9), .ku = up_to(12), .count = from(6), .variant = short_lanes},
    Rule{.routines = gbsv, .kl = up_to(9), .ku = up_to(12), .count = from(6), .variant = lanes},
    Rule{.kl = up_to(4), .ku = up_to(32), .count = from(8), .variant = short_lanes},
    Rule{.precisions = "s", .kl = up_to(16), .ku = up_to(16), .count = from(32), .variant = lanes},
    Rule{.precisions = "c", .kl = up_to(14), .ku = up_to(14), .count = from(32), .variant = lanes},
    Rule{.precisions = "d", .kl = up_to(12), .ku = up_to(12), .count = from(16), .variant = lanes},
    Rule{.precisions = "z", .kl = up_to(10), .ku = up_to(10), .count = from(16), .variant = lanes},
    Rule{.n = up_to(32), .kl = up_to(16), .ku = up_to(16), .count = from(16), .variant = short_lanes},

    // The rest go a member at a time.
    Rule{.routines = gbsv, .nrhs = from(3), .variant = split},
    Rule{.kl = up_to(4), .ku = up_to(12), .variant = scalar},
    Rule{.kl = up_to(2), .ku = up_to(48), .variant = scalar},
    Rule{.n = up_to(20), .kl = up_to(6), .variant = scalar},
    // A lower triangular band is often dominant on its diagonal, and then needs only scaling.
    Rule{.kl = up_to(8), .ku = up_to(0), .variant = scalar},
    Rule{.routines = factoring, .ku = up_to(0), .variant = columns},
    Rule{.kl = up_to(48), .ku = up_to(64), .variant = blocked(4)},
    Rule{.kl = up_to(255), .variant = blocked(8)},
    Rule{.kl = up_to(511), .variant = blocked(16)},
    Rule{.variant = blocked(32)},
    Rule{.variant = {.kernel = "general"}},

    // None of the above takes increments.
    Rule{.variant = repacked}};
// clang-format on

}  // namespace

std::span<const Rule> cpu_rules(DeviceFamily /*family*/) { return rules; }

}  // namespace basalt::tuning
