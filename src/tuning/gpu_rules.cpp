// Band LU on GPUs, measured on Hopper. A rule whose kernel has no size class for a problem is passed over.
//
// Small batches are bound by the latency of a step: they get few members a block, to spread over the chip,
// and long blocks of columns, which bring more warps to move them. Large batches are bound by memory.
#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

constexpr Variant thread(int members, int block) {
  return {.kernel = "thread", .members = members, .block = block};
}
constexpr Variant rows(int members, int block) {
  return {.kernel = "rows", .members = members, .block = block};
}
constexpr Variant warp(int rhs) { return {.kernel = "warp", .block = rhs}; }
constexpr Variant window{.kernel = "window"};
constexpr Variant blocked(int threads, int rows) {
  return {.kernel = "blocked", .threads = threads, .rows = rows};
}
constexpr Variant in_place(int threads) { return {.kernel = "general", .threads = threads}; }

constexpr Routines factor{Routine::Gbtrf, Routine::Gbsv};
constexpr Routines gbtrf{Routine::Gbtrf};
constexpr Routines gbtrs{Routine::Gbtrs};

constexpr Range short_order = up_to(48);
constexpr Range few = up_to(4 * gpu_rules_processors);
constexpr Range several = up_to(8 * gpu_rules_processors);
constexpr Range some = up_to(16 * gpu_rules_processors);
constexpr Range many = up_to(64 * gpu_rules_processors);

// clang-format off
constexpr std::array rules{
    // Tridiagonal
    Rule{.routines = factor, .kl = up_to(1), .ku = up_to(1), .count = few, .variant = thread(4, 32)},
    Rule{.routines = factor, .n = short_order, .kl = up_to(1), .ku = up_to(1), .count = some, .variant = thread(4, 16)},
    Rule{.routines = factor, .precisions = "sdc", .kl = up_to(1), .ku = up_to(1), .count = some, .variant = thread(8, 32)},
    Rule{.routines = gbtrf, .n = short_order, .kl = up_to(1), .ku = up_to(1), .variant = thread(16, 16)},
    Rule{.routines = factor, .n = short_order, .kl = up_to(1), .ku = up_to(1), .variant = thread(16, 8)},
    Rule{.routines = factor, .precisions = "sdc", .kl = up_to(1), .ku = up_to(1), .variant = thread(16, 32)},
    Rule{.routines = factor, .kl = up_to(1), .ku = up_to(1), .variant = thread(8, 16)},

    // Up to three diagonals on each side
    Rule{.routines = factor, .precisions = "s", .kl = up_to(2), .ku = up_to(3), .count = some, .variant = thread(8, 32)},
    Rule{.routines = factor, .precisions = "s", .kl = up_to(2), .ku = up_to(3), .variant = thread(16, 32)},
    Rule{.routines = factor, .n = short_order, .kl = up_to(3), .ku = up_to(3), .count = some, .variant = rows(4, 16)},
    Rule{.routines = factor, .kl = up_to(3), .ku = up_to(3), .count = some, .variant = rows(8, 16)},
    Rule{.routines = factor, .precisions = "s", .kl = up_to(3), .ku = up_to(3), .variant = rows(16, 16)},
    Rule{.routines = factor, .n = short_order, .kl = up_to(3), .ku = up_to(3), .variant = thread(16, 8)},
    Rule{.routines = gbtrf, .precisions = "dc", .kl = up_to(2), .ku = up_to(3), .count = from(12000), .variant = thread(32, 16)},
    Rule{.routines = {Routine::Gbsv}, .precisions = "z", .kl = {3, 3}, .ku = up_to(3), .variant = rows(16, 8)},
    Rule{.routines = factor, .kl = up_to(3), .ku = up_to(3), .variant = thread(16, 16)},

    // Up to seven subdiagonals
    Rule{.routines = factor, .n = short_order, .kl = up_to(7), .count = some, .variant = rows(4, 16)},
    Rule{.routines = factor, .n = short_order, .kl = up_to(7), .variant = rows(8, 8)},
    Rule{.routines = factor, .kl = up_to(5), .count = {few.most + 1, several.most}, .variant = rows(8, 16)},
    Rule{.routines = factor, .kl = up_to(7), .count = some, .variant = rows(4, 16)},
    Rule{.routines = factor, .precisions = "s", .kl = up_to(7), .variant = rows(8, 16)},
    Rule{.routines = factor, .precisions = "z", .kl = up_to(7), .variant = rows(8, 8)},
    Rule{.routines = gbtrf, .kl = up_to(5), .variant = rows(4, 16)},
    Rule{.routines = factor, .kl = up_to(5), .variant = rows(8, 8)},
    Rule{.routines = factor, .kl = up_to(7), .variant = rows(4, 8)},

    // Wider
    Rule{.routines = factor, .n = short_order, .variant = window},
    Rule{.routines = factor, .precisions = "sdc", .count = few, .variant = rows(2, 16)},
    Rule{.routines = factor, .precisions = "sdc", .count = several, .variant = rows(8, 32)},
    Rule{.routines = factor, .precisions = "sdc", .count = some, .variant = rows(4, 16)},
    Rule{.routines = factor, .precisions = "s", .variant = rows(8, 16)},
    Rule{.routines = factor, .precisions = "dc", .variant = rows(4, 8)},
    Rule{.routines = gbtrf, .count = some, .variant = rows(2, 16)},
    Rule{.routines = gbtrf, .variant = rows(4, 8)},
    Rule{.routines = {Routine::Gbsv}, .precisions = "dz", .kl = from(33), .count = from(few.most + 1), .variant = split},
    Rule{.routines = gbtrf, .precisions = "d", .kl = {33, 40}, .count = from(few.most + 1), .variant = blocked(64, 2)},
    Rule{.routines = gbtrf, .precisions = "z", .kl = {32, 40}, .count = from(few.most + 1), .variant = blocked(64, 1)},
    Rule{.routines = factor, .variant = window},
    Rule{.variant = split},
    Rule{.routines = gbtrf, .kl = up_to(4), .ku = up_to(64), .variant = in_place(32)},
    Rule{.routines = gbtrf, .variant = blocked(128, 1)},
    Rule{.routines = gbtrf, .variant = blocked(128, 2)},
    Rule{.routines = gbtrf, .variant = in_place(512)},

    // Solves
    Rule{.routines = gbtrs, .ops = "N", .kl = from(2), .nrhs = up_to(4), .count = few, .variant = warp(1)},
    Rule{.routines = gbtrs, .precisions = "dcz", .ops = "N", .n = short_order, .kl = from(6), .nrhs = up_to(1), .variant = warp(1)},
    Rule{.routines = gbtrs, .ops = "N", .n = short_order, .kl = from(4), .nrhs = up_to(1), .count = some, .variant = warp(1)},
    Rule{.routines = gbtrs, .precisions = "dcz", .ops = "N", .n = short_order, .kl = from(4), .ku = from(6), .nrhs = up_to(1), .variant = warp(1)},
    Rule{.routines = gbtrs, .ops = "N", .kl = from(8), .ku = from(11), .nrhs = up_to(1), .variant = warp(1)},
    Rule{.routines = gbtrs, .ops = "N", .kl = from(7), .nrhs = up_to(1), .count = many, .variant = warp(1)},
    Rule{.routines = gbtrs, .ops = "N", .kl = from(11), .nrhs = up_to(1), .variant = warp(1)},
    Rule{.routines = gbtrs, .precisions = "z", .ops = "N", .kl = from(11), .nrhs = up_to(2), .variant = warp(1)},
    Rule{.routines = gbtrs, .ops = "N", .kl = from(11), .nrhs = up_to(7), .variant = warp(4)},
    Rule{.routines = gbtrs, .count = few, .variant = thread(4, 16)},
    Rule{.routines = gbtrs, .count = some, .variant = thread(8, 16)},
    Rule{.routines = gbtrs, .precisions = "z", .nrhs = up_to(7), .variant = thread(16, 8)},
    Rule{.routines = gbtrs, .kl = from(11), .nrhs = up_to(7), .variant = thread(8, 8)},
    Rule{.routines = gbtrs, .variant = thread(16, 16)},
    Rule{.routines = gbtrs, .variant = thread(4, 8)},
    Rule{.routines = gbtrs, .nrhs = from(2), .variant = warp(4)},
    Rule{.routines = gbtrs, .variant = warp(1)},
    Rule{.routines = gbtrs, .variant = in_place(128)},

    // None of the above takes increments. A row takes `direct` five times as long as a staged kernel, so that
    // repacking pays until there are members enough to be bound by memory.
    Rule{.n = from(short_order.most + 1), .count = up_to(32 * gpu_rules_processors), .variant = repacked},
    Rule{.variant = {.kernel = "direct"}},
    Rule{.variant = repacked},
};
// clang-format on

}  // namespace

std::span<const Rule> gpu_rules() { return rules; }

}  // namespace basalt::tuning
