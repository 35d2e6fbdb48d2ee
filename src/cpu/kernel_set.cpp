#include "cpu/kernel_set.hpp"

#include "cpu/band/schedules.hpp"
#include "cpu/blas/schedules.hpp"
#include "cpu/dense/schedules.hpp"
#include "cpu/tridiagonal/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

constinit const cpu::KernelSet kernel_set{
    .band = {.general = plan_general,
             .scalar = plan_scalar,
             .lanes = plan_lanes,
             .rhs_lanes = plan_rhs_lanes,
             .blocked = plan_blocked,
             .columns = plan_columns,
             .cholesky_lanes = plan_cholesky_lanes,
             .cholesky_columns = plan_cholesky_columns},
    .tridiagonal = {.scalar = plan_tridiagonal_scalar,
                    .lanes = plan_tridiagonal_lanes,
                    .parts = plan_tridiagonal_parts},
    .blas = {.tiny = plan_tiny,
             .direct = plan_direct,
             .packed = plan_packed,
             .sweeps = plan_sweeps,
             .dots = plan_dots,
             .triangular = plan_triangular,
             .halves = plan_halves,
             .cached = plan_cached,
             .streamed = plan_streamed,
             .lines = plan_lines,
             .exchange = plan_exchange},
    .dense = {.lanes = plan_dense_lanes, .columns = plan_dense_columns, .step = plan_dense_step}};

}  // namespace BASALT_TARGET
}  // namespace basalt
