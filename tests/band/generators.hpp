// Band matrices, each kind made to expose a kind of fault.
#pragma once

#include "band/system.hpp"
#include "support/random.hpp"

namespace basalt::test {

/// Needs pivoting in most columns, yet is far enough from singular for float.
BandSystem random_band(Random& random, const Shape& shape);

/// Totally unimodular, but for a power of two on each column: elimination is exact, nearly every pivot is a
/// tie, and many of these are singular. The Toeplitz kind fills its whole band.
BandSystem tied_band(Random& random, const Shape& shape, bool is_toeplitz);

/// Blocks of kl + 1 rows, whose first columns hold candidates that are equal or differ in the last bit.
BandSystem last_bit_band(Random& random, const Shape& shape);

/// Sets B to op(A) times a random matrix, so that the solution has entries of one size.
BandSystem with_right_hand_sides(Random& random, BandSystem system, Index nrhs, Op op = Op::NoTrans);

}  // namespace basalt::test
