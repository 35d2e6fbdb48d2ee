// Dense routines on GPUs, measured on Hopper. A rule whose kernel has no size class for a problem is passed
// over.
#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

constexpr Variant lanes(int threads, int rows) {
  return {.kernel = "lanes", .threads = threads, .rows = rows};
}
constexpr Variant block(int rows) { return {.kernel = "block", .rows = rows}; }
constexpr Variant vector{.kernel = "vector"};
constexpr Variant spread{.kernel = "spread", .threads = 256};

using enum Routine;
constexpr Routines lu{Getrf, Gesv, Inverse};

// clang-format off
constexpr std::array rules{
    Rule{.routines = {Gesv, Posv}, .nrhs = from(5), .variant = split},
    Rule{.variant = lanes(4, 1)},
    Rule{.routines = lu, .n = from(6), .variant = lanes(8, 1)},
    Rule{.variant = lanes(4, 2)},
    Rule{.variant = lanes(4, 3)},
    Rule{.routines = lu, .precisions = "z", .variant = lanes(16, 1)},
    Rule{.routines = {Getrf, Gesv}, .precisions = "d", .n = from(14), .variant = lanes(16, 1)},
    Rule{.variant = lanes(8, 2)},
    Rule{.variant = lanes(8, 3)},
    Rule{.routines = {Potrf, Posv, Geqrf}, .variant = lanes(16, 2)},
    Rule{.routines = {Potrf}, .precisions = "z", .n = {17, 96}, .variant = left(32)},
    Rule{.variant = lanes(32, 1)},
    Rule{.routines = {Potrf}, .n = up_to(96), .variant = left(32)},
    Rule{.routines = {Geqrf}, .m = up_to(64), .n = from(36), .variant = block(2)},
    Rule{.variant = lanes(32, 2)},

    // Too few members to fill the device, or too tall for one block.
    Rule{.routines = {Geqrf}, .m = from(257), .count = up_to(2), .variant = spread},
    Rule{.routines = {Geqrf}, .m = from(97), .n = up_to(512), .count = up_to(2), .variant = panels(32)},
    Rule{.routines = {Geqrf}, .m = from(97), .count = up_to(2), .variant = panels(128)},
    Rule{.routines = {Unmqr}, .m = from(97), .nrhs = from(16), .count = up_to(2), .variant = panels(128)},
    Rule{.m = from(2049), .count = up_to(1), .variant = spread},
    Rule{.routines = {Getrf}, .m = from(385), .count = up_to(1), .variant = halving(32)},
    Rule{.m = from(8193), .variant = spread},

    Rule{.nrhs = up_to(4), .variant = vector},
    Rule{.m = up_to(16), .variant = vector},

    Rule{.n = up_to(160), .variant = left(64)},
    Rule{.n = up_to(400), .variant = left(128)},
    Rule{.routines = {Potrf}, .variant = halving(128)},

    Rule{.routines = {Inverse}, .n = from(400), .variant = split},
    Rule{.routines = {Inverse}, .precisions = "z", .n = from(256), .count = up_to(64), .variant = split},
    Rule{.routines = {Getrf}, .m = up_to(65), .variant = block(2)},
    Rule{.routines = {Geqrf}, .m = up_to(112), .variant = block(4)},
    Rule{.routines = {Geqrf}, .n = up_to(40), .variant = block(4)},
    Rule{.routines = {Geqrf}, .m = up_to(192), .variant = block(2)},
    Rule{.variant = block(1)},
    Rule{.variant = halving(128)},
    Rule{.n = from(65), .variant = panels(64)},
    Rule{.variant = block(2)},
    Rule{.variant = halving(32)},
    Rule{.variant = block(4)},
    Rule{.variant = halving(8)},
    Rule{.routines = {Geqrf}, .variant = panels(8)},
    Rule{.nrhs = from(4), .variant = panels(64)},
    Rule{.variant = {.kernel = "general", .threads = 512}},
    Rule{.variant = split},
};
// clang-format on

}  // namespace

std::span<const Rule> gpu_dense_rules() { return rules; }

}  // namespace basalt::tuning
