// Q as blocks of reflectors. LQ is QR of the adjoint view, so all of this is in terms of QR.
#pragma once

#include <basalt/tile/algorithms.hpp>

#include "tile/algorithms/blas.hpp"

namespace basalt::tile {

struct Factors::Blocks {
  struct Block {
    Range columns;
    Matrix<> t;
  };

  Matrix<> v;
  bool is_lq;
  std::vector<Block> each{};

  [[nodiscard]] Index count() const { return each.empty() ? 0 : each.back().columns.end(); }
  [[nodiscard]] Matrix<> panel(Range columns) const { return v.in_columns(columns).from(columns.first, 0); }
};

/// The columns of each block of the first `count` reflectors.
std::vector<Range> blocks_of(const Matrix<>& v, Index count, Index inner_block);

/// C = (I - V T V^H) C for one column of C's tiles.
void reflect_column(const Urgency& urgency, const Matrix<>& v, const Matrix<>& t, const Matrix<>& c);

/// C = Q C, or Q^H C.
void apply_q(const Factors::Blocks& blocks, bool is_adjoint, const Matrix<>& c);

}  // namespace basalt::tile
