#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

constexpr Variant direct{.kernel = "direct", .block = 256};
constexpr Variant dots{.kernel = "dots"};
constexpr Variant packed{.kernel = "packed", .block = 256};
constexpr Variant streamed{.kernel = "streamed", .block = 128};
constexpr Variant lines{.kernel = "lines", .block = 16};
constexpr Routines moves{Routine::Copy, Routine::Transpose};

// clang-format off
constexpr std::array rules{
    Rule{.sides = "R", .m = up_to(4), .n = from(256), .variant = {.kernel = "triangular"}},
    Rule{.variant = {.kernel = "tiny"}},
    Rule{.routines = {Routine::Geru, Routine::Gerc}, .variant = {.kernel = "sweeps"}},
    Rule{.routines = {Routine::Gemv}, .m = from(65), .variant = {.kernel = "sweeps"}},
    Rule{.routines = {Routine::Gemv}, .m = from(25), .count = up_to(64), .variant = {.kernel = "sweeps"}},
    Rule{.n = up_to(1), .variant = dots},
    Rule{.m = up_to(1), .k = from(8), .variant = dots},
    Rule{.n = up_to(4), .k = from(32), .variant = dots},
    Rule{.m = up_to(4), .k = from(48), .variant = dots},
    Rule{.ops = "TC", .m = up_to(16), .n = up_to(16), .k = from(96), .variant = dots},
    Rule{.precisions = "z", .m = from(96), .n = from(24), .k = from(8), .variant = packed},
    Rule{.m = from(120), .n = from(96), .k = from(64), .variant = packed},
    Rule{.m = from(160), .n = from(24), .k = from(8), .variant = packed},
    Rule{.variant = direct},
    Rule{.m = from(192), .n = from(16), .variant = {.kernel = "halves", .block = 128}},
    Rule{.variant = {.kernel = "triangular"}},
    // Results that are too large to stay in a cache.
    Rule{.m = from(1500), .n = from(1500), .variant = lines},
    Rule{.m = from(256), .n = from(256), .count = from(64), .variant = lines},
    Rule{.routines = moves, .m = from(256), .count = from(16'384), .variant = streamed},
    Rule{.routines = moves, .m = from(2'000'000), .variant = streamed},
    Rule{.routines = moves, .n = from(500'000), .variant = streamed},
    Rule{.variant = {.kernel = "cached", .block = 32}},
    Rule{.precisions = "s", .variant = {.kernel = "exchange", .block = 64}},
    Rule{.variant = {.kernel = "exchange", .block = 32}},
    Rule{.variant = general},
};
// clang-format on

}  // namespace

std::span<const Rule> cpu_blas_rules(DeviceFamily /*family*/) { return rules; }

}  // namespace basalt::tuning
