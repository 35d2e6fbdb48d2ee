#include <array>

#include "tuning/table.hpp"

namespace basalt::tuning {
namespace {

constexpr Variant lanes{.kernel = "dense_lanes"};
constexpr Variant columns{.kernel = "dense_columns"};
constexpr Variant reflectors(int block) { return {.kernel = "dense_columns", .block = block}; }
constexpr Routines solves{Routine::Getrs, Routine::Gesv, Routine::Potrs, Routine::Posv};
constexpr Routines factorisations{Routine::Getrf, Routine::Gesv, Routine::Inverse,
                                  Routine::Potrf, Routine::Posv, Routine::Geqrf};

constexpr std::array rules{
    Rule{.routines = {Routine::Getrs}, .n = from(25), .nrhs = up_to(1), .variant = columns},
    Rule{.routines = factorisations, .m = up_to(48), .n = up_to(48), .count = from(16), .variant = lanes},
    Rule{.m = up_to(32), .n = up_to(32), .count = from(4), .variant = lanes},
    Rule{.routines = {Routine::Ungqr}, .m = up_to(25), .variant = lanes},
    Rule{.routines = {Routine::Ungqr}, .m = up_to(49), .count = from(3), .variant = lanes},
    Rule{.routines = {Routine::Ungqr}, .m = up_to(80), .count = from(8), .variant = lanes},
    Rule{
        .routines = {Routine::Ungqr}, .precisions = "z", .m = up_to(100), .count = from(3), .variant = lanes},
    Rule{.routines = {Routine::Getrf, Routine::Potrf, Routine::Geqrf},
         .m = up_to(4),
         .n = up_to(4),
         .variant = general},
    Rule{.routines = solves, .n = up_to(10), .nrhs = {4, 20}, .variant = lanes},
    Rule{.routines = solves, .nrhs = from(4), .variant = split},
    Rule{.routines = {Routine::Getrs, Routine::Potrs}, .variant = columns},
    Rule{.n = up_to(256), .variant = columns},
    Rule{.n = up_to(256), .variant = reflectors(16)},
    Rule{.routines = {Routine::Unmqr}, .m = up_to(384), .variant = reflectors(16)},
    Rule{.variant = halving(32)},
    Rule{.routines = {Routine::Geqrf}, .variant = panels(64)},
    Rule{.nrhs = from(32), .variant = panels(64)},
    Rule{.variant = reflectors(16)},
    Rule{.variant = split},
    Rule{.variant = general}};

}  // namespace

std::span<const Rule> cpu_dense_rules(DeviceFamily /*family*/) { return rules; }

}  // namespace basalt::tuning
