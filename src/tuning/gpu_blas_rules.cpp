// The BLAS routines on GPUs, measured on Hopper. A rule whose kernel cannot run a problem is passed over, so
// each rule for cuBLAS has one for Basalt's own kernels behind it.
//
// A call to cuBLAS costs the host several microseconds, so it gets only calls that take longer than that.
#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

using enum Routine;

constexpr Variant cublas{.kernel = "cublas"};
constexpr Variant move{.kernel = "move"};
constexpr Variant move_members{.kernel = "move", .members = 4};
constexpr Variant gathered{.kernel = "gathered", .members = 4};
constexpr Variant short_sums{.kernel = "short"};
constexpr Variant column{.kernel = "column"};
constexpr Variant turn(int threads, int block) {
  return {.kernel = "turn", .threads = threads, .block = block};
}
constexpr Variant entry(int columns) { return {.kernel = "entry", .block = columns}; }
constexpr Variant slices(int threads, int rows, int terms) {
  return {.kernel = "slices", .threads = threads, .block = terms, .rows = rows};
}
constexpr Variant tile(int rows, int columns) { return {.kernel = "tile", .block = columns, .rows = rows}; }
constexpr Variant staged(int rows, int columns) {
  return {.kernel = "staged", .block = columns, .rows = rows};
}
constexpr Variant halves(int leaf) { return {.kernel = "halves", .block = leaf}; }

constexpr Routines transposes{Transpose, TransposeInPlace};
constexpr Routines rank_one{Geru, Gerc};
constexpr Routines one_column{Gemv, Gemm};
constexpr Routines triangular{Trmm, Trsm};
constexpr Routines mirrored{Symm, Hemm};

constexpr Range one = up_to(1);
constexpr Range few = up_to(32);
constexpr Range many = from(33);
/// Tiles of 32 would be mostly empty.
constexpr Range just_over_32{33, 40};

// clang-format off
constexpr std::array rules{
    // Copies
    Rule{.routines = {Copy}, .m = up_to(128), .count = from(1024), .variant = move_members},
    Rule{.routines = {Copy}, .variant = move},
    Rule{.routines = {Transpose}, .m = up_to(6), .n = up_to(6), .count = from(1024), .variant = move_members},
    Rule{.routines = transposes, .m = up_to(16), .n = up_to(16), .variant = move},
    Rule{.routines = transposes, .precisions = "z", .variant = turn(256, 32)},
    Rule{.routines = transposes, .m = up_to(32), .variant = turn(128, 32)},
    Rule{.routines = transposes, .n = up_to(32), .variant = turn(128, 32)},
    Rule{.routines = transposes, .m = up_to(64), .n = up_to(64), .variant = turn(256, 64)},
    Rule{.routines = transposes, .variant = turn(512, 64)},
    Rule{.routines = transposes, .variant = turn(256, 32)},

    Rule{.routines = rank_one, .precisions = "sc", .variant = entry(4)},
    Rule{.routines = rank_one, .variant = entry(2)},

    // Products with one column, of m sums with k terms each
    Rule{.routines = {Gemv}, .k = from(4096), .count = one, .variant = cublas},
    Rule{.routines = {Gemv}, .m = from(1024), .k = from(1024), .count = up_to(8), .variant = cublas},
    Rule{.routines = {Gemv}, .precisions = "d", .m = from(512), .k = from(512), .count = from(8), .variant = cublas},
    Rule{.routines = {Gemv}, .precisions = "d", .ops = "T", .m = from(256), .k = from(256), .count = many, .variant = cublas},
    Rule{.routines = {Gemv}, .precisions = "d", .ops = "T", .m = from(24), .k = from(256), .count = from(512), .variant = cublas},
    Rule{.routines = one_column, .ops = "TC", .m = from(9), .n = one, .k = {9, 32}, .count = from(2048), .variant = short_sums},
    Rule{.routines = one_column, .precisions = "d", .ops = "N", .n = one, .k = up_to(128), .variant = slices(128, 2, 64)},
    Rule{.routines = one_column, .precisions = "d", .ops = "N", .n = one, .variant = slices(256, 2, 64)},
    Rule{.routines = one_column, .ops = "N", .n = one, .variant = slices(256, 1, 64)},
    Rule{.routines = one_column, .n = one, .k = up_to(8), .variant = slices(128, 1, 8)},
    Rule{.routines = one_column, .precisions = "cz", .n = one, .k = up_to(32), .variant = slices(128, 1, 8)},
    Rule{.routines = one_column, .n = one, .k = up_to(32), .variant = slices(128, 2, 8)},
    Rule{.routines = one_column, .n = one, .k = up_to(512), .variant = slices(128, 2, 16)},
    Rule{.routines = one_column, .n = one, .variant = slices(128, 2, 64)},

    // Triangles of order m
    Rule{.routines = triangular, .m = up_to(4), .variant = column},
    Rule{.routines = {Trsm}, .m = from(192), .n = from(32), .variant = halves(128)},
    Rule{.routines = {Trmm}, .m = from(192), .n = from(32), .variant = halves(64)},
    Rule{.routines = triangular, .m = from(1024), .count = few, .variant = halves(128)},
    Rule{.routines = triangular, .m = up_to(8), .variant = tile(8, 8)},
    Rule{.routines = triangular, .n = up_to(8), .variant = tile(16, 8)},
    Rule{.routines = triangular, .n = just_over_32, .variant = tile(16, 8)},
    Rule{.routines = triangular, .variant = tile(16, 16)},

    // Products for cuBLAS
    Rule{.routines = {Syrk, Herk}, .m = from(256), .k = from(64), .variant = cublas},
    Rule{.routines = {Gemm}, .k = from(2048), .count = few, .variant = cublas},
    Rule{.routines = {Gemm}, .m = from(384), .n = from(384), .k = from(64), .variant = cublas},
    Rule{.routines = {Gemm}, .precisions = "dz", .m = from(192), .n = from(192), .k = from(96), .variant = cublas},
    Rule{.routines = {Gemm}, .precisions = "dz", .m = from(16), .n = from(16), .k = from(96), .count = many, .variant = cublas},
    Rule{.routines = {Gemm}, .precisions = "d", .m = from(41), .n = from(41), .k = from(41), .count = from(256), .variant = cublas},
    Rule{.routines = {Gemm}, .precisions = "s", .m = {17, 24}, .n = {17, 24}, .k = from(17), .count = from(2048), .variant = cublas},

    // Small products
    Rule{.precisions = "z", .m = {3, 6}, .n = {3, 6}, .k = {2, 6}, .count = from(8192), .variant = gathered},
    Rule{.precisions = "dc", .m = {4, 6}, .n = {4, 6}, .k = {3, 6}, .count = from(16'384), .variant = gathered},
    Rule{.precisions = "dc", .m = up_to(5), .n = up_to(5), .variant = entry(1)},
    Rule{.m = up_to(5), .n = up_to(5), .variant = entry(2)},
    Rule{.precisions = "s", .m = up_to(6), .n = up_to(6), .variant = entry(2)},
    Rule{.m = up_to(8), .n = up_to(8), .variant = tile(8, 8)},
    Rule{.n = up_to(8), .variant = tile(16, 8)},
    Rule{.precisions = "s", .m = up_to(16), .n = up_to(16), .variant = tile(16, 8)},
    Rule{.m = up_to(16), .k = up_to(64), .variant = tile(16, 16)},
    Rule{.n = up_to(16), .k = up_to(64), .variant = tile(16, 16)},
    Rule{.routines = mirrored, .m = just_over_32, .n = just_over_32, .variant = tile(16, 8)},
    Rule{.precisions = "dcz", .m = just_over_32, .n = just_over_32, .variant = tile(16, 16)},

    // The rest. Small tiles spread little work over more of the chip.
    Rule{.m = up_to(256), .n = up_to(256), .count = few, .variant = staged(32, 32)},
    Rule{.precisions = "dz", .k = up_to(32), .variant = staged(32, 32)},
    Rule{.precisions = "z", .m = up_to(96), .variant = staged(32, 32)},
    Rule{.precisions = "d", .m = up_to(48), .n = up_to(48), .variant = staged(32, 32)},
    Rule{.routines = mirrored, .m = from(192), .n = from(64), .variant = staged(64, 64)},
    Rule{.m = from(512), .n = from(512), .k = from(256), .variant = staged(64, 64)},
    Rule{.routines = mirrored, .n = from(33), .variant = staged(32, 64)},
    Rule{.m = from(33), .variant = staged(64, 32)},
    Rule{.n = from(33), .variant = staged(32, 64)},
    Rule{.variant = staged(32, 32)},
    Rule{.variant = general},
};
// clang-format on

}  // namespace

std::span<const Rule> gpu_blas_rules() { return rules; }

}  // namespace basalt::tuning
