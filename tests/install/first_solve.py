"""The examples' band solve, with an installed package. The argument `tile` also tries basalt.tile."""

import sys
from pathlib import Path

import numpy as np

import basalt

ab = np.tile([[-1.0], [2.0], [-1.0]], (1000, 1, 99))
x, info = basalt.solve_banded((1, 1), ab, np.ones(99), return_info=True)
print(f"info = {info[-1]}, x[49] = {x[-1, 49]:g}")

if "tile" in sys.argv:
    import basalt.tile

    assert basalt.tile.solve([[2, 0], [0, 4]], [2, 8]).tolist() == [1, 2]

# The module and the library each hold their own copy of the C++ library, and an exception must cross between them.
np.testing.assert_raises_regex(ValueError, "at most", basalt.lu_factor, np.empty((2**31, 0)))

loaded = {
    Path(line.split()[-1]).parent for line in Path("/proc/self/maps").read_text().splitlines() if "libbasalt" in line
}
assert loaded == {Path.cwd() / "site/basalt"}, loaded
