#include "method.hpp"

#include "message.hpp"

namespace basalt::cli {

const Method& pick_method(const Structure& structure) {
  if (structure.m != structure.n) {
    fail("{}: the matrix is {} x {}, but only square systems can be solved", structure.name, structure.m,
         structure.n);
  }
  return band_lu;
}

}  // namespace basalt::cli
