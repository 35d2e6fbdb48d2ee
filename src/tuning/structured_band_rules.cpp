// gtsv and band Cholesky.
#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

constexpr Routines gtsv{Routine::Gtsv};
constexpr Routines pbtrs{Routine::Pbtrs};
constexpr Routines pbsv{Routine::Pbsv};

constexpr Variant ordered_lanes{.kernel = "ordered_lanes"};
constexpr Variant segments{.kernel = "parts", .block = 256};
constexpr Variant lanes{.kernel = "lanes", .block = 1024};
constexpr Variant parts(int threads) { return {.kernel = "parts", .threads = threads}; }

// clang-format off
constexpr std::array cpu{
    // Lanes are faster on one thread, but keep whole systems in scratch, and need many to give each thread work.
    Rule{.routines = gtsv, .n = from(1 << 19), .variant = segments},
    Rule{.routines = gtsv, .n = from(1 << 17), .nrhs = up_to(1), .count = up_to(16), .variant = segments},
    Rule{.routines = gtsv, .n = from(1 << 15), .nrhs = up_to(2), .count = up_to(4), .variant = segments},
    Rule{.routines = gtsv, .count = from(2), .variant = ordered_lanes},
    Rule{.routines = gtsv, .nrhs = from(2), .variant = ordered_lanes},
    Rule{.routines = gtsv, .variant = {.kernel = "ordered"}},

    Rule{.routines = pbsv, .nrhs = from(4), .count = up_to(15), .variant = split},
    Rule{.routines = pbtrs, .kl = up_to(24), .nrhs = from(3), .variant = lanes},
    Rule{.kl = up_to(8), .count = from(2), .variant = lanes},
    Rule{.kl = up_to(24), .count = from(4), .variant = lanes},
    Rule{.kl = up_to(4), .variant = general},
    Rule{.variant = {.kernel = "columns"}}};

constexpr std::array gpu{
    Rule{.routines = gtsv, .precisions = "sdc", .n = up_to(1024), .variant = parts(128)},
    Rule{.routines = gtsv, .n = up_to(512), .variant = parts(128)},
    Rule{.routines = gtsv, .variant = parts(256)},
    Rule{.routines = gtsv, .variant = parts(128)},

    Rule{.variant = split},
    Rule{.variant = {.kernel = "diagonals"}},
    Rule{.routines = pbtrs, .variant = {.kernel = "general", .threads = 128}},
    Rule{.kl = up_to(32), .variant = left(64)},
    Rule{.kl = up_to(160), .variant = left(128)},
    Rule{.variant = left(256)},
    Rule{.kl = up_to(64), .variant = {.kernel = "general", .threads = 128}},
    Rule{.variant = {.kernel = "general", .threads = 512}}};

constexpr std::array offload{
    Rule{.routines = gtsv, .variant = {.kernel = "thread"}},
    Rule{.routines = {Routine::Pbtrf}, .kl = from(24), .variant = {.kernel = "team", .threads = 256}},
    Rule{.variant = split},
    Rule{.variant = {.kernel = "team", .threads = 32}}};
// clang-format on

}  // namespace

std::span<const Rule> structured_band_rules(DeviceFamily family) {
  if (family == DeviceFamily::Offload) return offload;
  if (family == DeviceFamily::Gpu) return gpu;
  return cpu;
}

}  // namespace basalt::tuning
