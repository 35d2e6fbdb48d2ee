// Band routines made of other routines, for every back end.
#pragma once

#include "core/backend.hpp"

namespace basalt {

/// Runs a checked call that is not empty. Only `split` takes a gbsv or pbsv without right-hand sides.
void run_band(Backend& backend, const BandCall& call, const Variant& variant);

}  // namespace basalt
