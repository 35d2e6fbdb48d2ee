#pragma once

#include "batch/check.hpp"
#include "core/varied_call.hpp"

namespace basalt {

/// Runs a call on the host, where its sizes can be read: members of one shape go to the routine for equal
/// members together. Refuses null and repeated pointers before it writes.
void run_grouped(const Queue& queue, const Check& check, const VariedCall& call);

}  // namespace basalt
