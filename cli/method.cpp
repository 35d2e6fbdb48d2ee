#include "method.hpp"

namespace basalt::cli {

const Method& pick_method(const Structure& structure) {
  const bool is_banded = structure.m == structure.n && structure.band.kl < structure.n - structure.band.ku;
  return is_banded && structure.tiles == nullptr ? band_lu : dense;
}

}  // namespace basalt::cli
