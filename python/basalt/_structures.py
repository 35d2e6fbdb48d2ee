"""SciPy's ``assume_a``."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from . import _core
from ._core import Mirror
from ._inputs import choose

ALL = -1


@dataclass(frozen=True)
class Structure:
    """The diagonals that are read of a matrix, and whether their mirror image is its other triangle."""

    kl: int
    ku: int
    mirror: Mirror = Mirror.NONE

    @cached_property
    def native(self) -> _core.Structure:
        return _core.Structure(self.kl, self.ku, self.mirror)

    @cached_property
    def transposed(self) -> "Structure":
        return Structure(self.ku, self.kl, self.mirror)


GENERAL = Structure(ALL, ALL)
_STRUCTURES: Mapping[object, Structure] = {
    **dict.fromkeys((None, "general", "gen", "banded"), GENERAL),
    "diagonal": Structure(0, 0),
    "tridiagonal": Structure(1, 1),
    "upper triangular": Structure(0, ALL),
    "lower triangular": Structure(ALL, 0),
    **dict.fromkeys(("symmetric", "sym"), Structure(0, ALL, Mirror.SYMMETRIC)),
    **dict.fromkeys(("hermitian", "her"), Structure(0, ALL, Mirror.HERMITIAN)),
    **dict.fromkeys(("positive definite", "pos"), Structure(0, ALL, Mirror.DEFINITE)),
}


def assumed(function: str, assume_a: str | None, lower: bool) -> Structure:
    structure = choose(function, "assume_a", assume_a, _STRUCTURES)
    return structure.transposed if lower and structure.mirror is not Mirror.NONE else structure
