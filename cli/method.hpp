// The ways to solve A X = B, and the choice among them.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/types.hpp>
#include <basalt/variants.hpp>

#include <optional>
#include <string>
#include <string_view>

#include "matrix.hpp"
#include "tiles.hpp"

namespace basalt::cli {

/// All that is known of a system without its values.
struct Structure {
  /// A's file, for messages.
  std::string name;
  Index m = 0;
  Index n = 0;
  Bandwidths band;
  Index nrhs = 0;
  bool is_complex = false;
  /// Set if the tile library is to solve it.
  Tiles* tiles = nullptr;
};

struct Solution {
  /// The call that gave it.
  Problem problem;
  DenseMatrix x;
  /// log |det A|, if A is square.
  std::optional<Wide> logabsdet;
  /// Of the library call alone.
  double seconds = 0;
};

struct Method {
  /// How it holds A, for messages.
  std::string_view storage;
  /// The device memory that one copy of the system takes.
  double (*bytes)(const Structure& structure);
  /// Solves `count` copies in one call and returns the first. Fails if any copy does.
  Solution (*solve)(const Queue& queue, const Structure& structure, const SparseMatrix& a,
                    const DenseMatrix& b, Index count);
};

extern const Method band_lu;
extern const Method dense;

/// A square matrix with no more diagonals than rows is a band, unless it is to be tiled.
const Method& pick_method(const Structure& structure);

}  // namespace basalt::cli
