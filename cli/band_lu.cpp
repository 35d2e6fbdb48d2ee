// Square systems, by band LU with partial pivoting.
#include <basalt/basalt.hpp>

#include "copies.hpp"

namespace basalt::cli {
namespace {

template <class T>
Solution solve_as(const Queue& queue, const Structure& structure, const SparseMatrix& a, const DenseMatrix& b,
                  Index count) {
  const Index n = structure.n;
  const Bandwidths band = structure.band;
  const Index ld = band_rows(band.kl, band.ku);
  const Storage storage{
      .size = ld * n, .column_step = ld - 1, .first = band_offset(0, 0, band.kl, band.ku, ld)};
  Solved<T> solved =
      solve_copies(queue, structure, storage, storage.holding<T>(a), b, count, [&](const Copies<T>& copies) {
        gbsv(queue, BandBatch<T>::packed(copies.a, n, band.kl, band.ku, count), copies.pivots, copies.b,
             copies.info);
      });
  solved.check_lu(structure);
  const Wide logabsdet = solved.log_modulus();
  return {{Routine::Gbsv, precision_of<T>, Op::NoTrans, n, n, band.kl, band.ku, b.columns, count},
          std::move(solved.x),
          logabsdet,
          solved.seconds};
}

Solution solve(const Queue& queue, const Structure& structure, const SparseMatrix& a, const DenseMatrix& b,
               Index count) {
  return (structure.is_complex ? solve_as<Number> : solve_as<double>)(queue, structure, a, b, count);
}

double bytes(const Structure& structure) {
  const double diagonals =
      2 * static_cast<double>(structure.band.kl) + static_cast<double>(structure.band.ku) + 1;
  return copy_bytes(structure, diagonals * static_cast<double>(structure.n));
}

}  // namespace

const Method band_lu{.storage = "band", .bytes = bytes, .solve = solve};

}  // namespace basalt::cli
