#pragma once

#include <basalt/variants.hpp>

#include "openmp/offload/launch.hpp"

namespace basalt::openmp {

struct TilePlace {
  Index member;
  Index top;
  Index left;
};

/// Numbers the square tiles of every member's C, down the columns.
class TileGrid {
 public:
  TileGrid(const Problem& problem, int edge)
      : edge_(edge),
        down_(ceil_div(problem.m, edge)),
        across_(ceil_div(problem.n, edge)),
        members_(problem.count) {}

  [[nodiscard]] Index count() const { return down_ * across_ * members_; }

  BASALT_INLINE TilePlace operator[](Index number) const {
    const Index column = number / down_;
    return {column / across_, number % down_ * edge_, column % across_ * edge_};
  }

 private:
  Index edge_;
  Index down_;
  Index across_;
  Index members_;
};

}  // namespace basalt::openmp
