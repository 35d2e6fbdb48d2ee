#pragma once

// NOLINTNEXTLINE(readability-identifier-naming): StarPU's
struct _starpu_data_state;

namespace basalt::tile {

/// What StarPU knows a tile by.
using Handle = _starpu_data_state*;

}  // namespace basalt::tile
