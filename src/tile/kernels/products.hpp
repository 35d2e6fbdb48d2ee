// The BLAS on blocks in any view, through the batched routines on a worker's queue.
#pragma once

#include <basalt/tile/block.hpp>

namespace basalt::tile {

/// C = alpha A B + beta C. Any of them may have a structure.
void multiply(Worker& worker, Number alpha, Block a, Block b, Number beta, Block c);
/// C = alpha A A^H + beta C for a Hermitian C, or with A^T for a symmetric one.
void add_gram(Worker& worker, Number alpha, Block a, Number beta, Block c);

enum class Triangular : char { Multiply, Solve };

/// B = alpha A B, or alpha inverse(A) B.
void apply_triangle(Worker& worker, Triangular action, Number alpha, Block a, Block b);

}  // namespace basalt::tile
