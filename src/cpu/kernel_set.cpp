#include "cpu/kernel_set.hpp"

#include "cpu/band/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {

constinit const cpu::KernelSet kernel_set{.band = {.general = plan_general,
                                                   .scalar = plan_scalar,
                                                   .lanes = plan_lanes,
                                                   .rhs_lanes = plan_rhs_lanes,
                                                   .blocked = plan_blocked,
                                                   .columns = plan_columns}};

}  // namespace BASALT_TARGET
}  // namespace basalt
