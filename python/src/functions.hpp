// What the Python functions call. Each returns its finished answer.
#pragma once

#include "call.hpp"

namespace basalt::python {

/// What is read of a square matrix: some diagonals, and perhaps their mirror image as the other triangle.
struct Structure {
  enum class Mirror : char { None, Symmetric, Hermitian, Definite };

  /// Any number of diagonals where they are negative.
  Structure(Index kl, Index ku, Mirror mirror)
      : kl(kl < 0 ? Region::far : kl), ku(ku < 0 ? Region::far : ku), mirror(mirror) {}

  Index kl;
  Index ku;
  Mirror mirror;
};

nb::object solve(Call& call, nb::handle a, nb::handle b, const Structure& structure, bool overwrite_a,
                 bool overwrite_b);
nb::object lu_factor(Call& call, nb::handle a, bool overwrite_a);
nb::object lu_solve(Call& call, nb::handle lu, nb::handle piv, nb::handle b, Op op, bool overwrite_b);
nb::object cholesky(Call& call, nb::handle a, bool lower, bool overwrite_a);

nb::object solve_banded(Call& call, Index kl, Index ku, nb::handle ab, nb::handle b, Op op, bool overwrite_b);
nb::object solveh_banded(Call& call, nb::handle ab, nb::handle b, bool lower, bool overwrite_b);
nb::object lu_factor_banded(Call& call, Index kl, Index ku, nb::handle ab);
nb::object lu_solve_banded(Call& call, Index kl, Index ku, nb::handle lu, nb::handle piv, nb::handle b, Op op,
                           bool overwrite_b);

nb::object inv(Call& call, nb::handle a, bool overwrite_a);
nb::object slogdet(Call& call, nb::handle a);

enum class QrMode : char { Full, Economic, R, Raw };

nb::object qr(Call& call, nb::handle a, QrMode mode, bool overwrite_a);
nb::object lstsq(Call& call, nb::handle a, nb::handle b);

}  // namespace basalt::python
