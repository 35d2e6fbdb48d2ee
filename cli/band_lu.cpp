// Square systems, by band LU with partial pivoting.
#include <basalt/basalt.hpp>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "message.hpp"
#include "method.hpp"
#include "replicas.hpp"

namespace basalt::cli {
namespace {

template <class T>
T narrow(Number value) {
  if constexpr (std::same_as<T, Number>) {
    return value;
  } else {
    return value.real();
  }
}

Index offset(Index i, Index j, Bandwidths band) {
  return band_offset(i, j, band.kl, band.ku, band_rows(band.kl, band.ku));
}

template <class T>
std::vector<T> band_storage(const SparseMatrix& a, Bandwidths band) {
  std::vector<T> storage(band_rows(band.kl, band.ku) * a.columns);
  for (const Entry& entry : a.entries)
    storage[offset(entry.row, entry.column, band)] = narrow<T>(entry.value);
  return storage;
}

template <class T>
std::vector<T> dense_storage(const DenseMatrix& b) {
  std::vector<T> storage(b.values.size());
  std::ranges::transform(b.values, storage.begin(), narrow<T>);
  return storage;
}

void check_info(const Structure& structure, const std::vector<Info>& info) {
  const auto failed = std::ranges::find_if(info, [](Info outcome) { return outcome != 0; });
  if (failed == info.end()) return;
  const std::string copy =
      failed == info.begin() ? "" : fmt::format(" in copy {}", failed - info.begin() + 1);
  fail("{}: the matrix is singular: pivot {} is zero{}", structure.name, *failed, copy);
}

template <class T>
Wide logabsdet(const Structure& structure, const std::vector<T>& factors) {
  Wide sum = 0;
  for (Index j = 0; j < structure.n; ++j) {
    sum += std::log(std::norm(std::complex<Wide>(factors[offset(j, j, structure.band)]))) / 2;
  }
  return sum;
}

template <class T>
Solution solve_as(const Queue& queue, const Structure& structure, const SparseMatrix& a, const DenseMatrix& b,
                  Index count) {
  const Index n = structure.n;
  const Bandwidths band = structure.band;
  Replicas<T> matrices(queue, band_storage<T>(a, band), count);
  Replicas<T> sides(queue, dense_storage<T>(b), count);
  Buffer<Pivot> pivots(queue, n * count);
  Buffer<Info> info(queue, count);

  const auto fill = [&] {
    matrices.fill();
    sides.fill();
  };
  const double seconds = time_call(queue, fill, [&] {
    gbsv(queue, BandBatch<T>::packed(matrices.data(), n, band.kl, band.ku, count),
         VectorBatch<Pivot>::packed(pivots.data(), n, count),
         MatrixBatch<T>::packed(sides.data(), n, b.columns, count), info);
  });

  // An infinite factor can give a finite but wrong solution, or a false zero pivot.
  const std::vector<T> factors = std::move(matrices).take_first();
  if (!std::ranges::all_of(factors, is_finite))
    fail("{}: the LU factors overflow double precision", structure.name);
  check_info(structure, info.to_host());

  const std::vector<T> x = std::move(sides).take_first();
  const Problem problem{Routine::Gbsv, precision_of<T>, Op::NoTrans, n,    n,
                        band.kl,       band.ku,         b.columns,   count};
  return {.x = {n, b.columns, {x.begin(), x.end()}},
          .logabsdet = logabsdet(structure, factors),
          .seconds = seconds,
          .variant = to_string(chosen_variant(queue, problem))};
}

Solution solve(const Queue& queue, const Structure& structure, const SparseMatrix& a, const DenseMatrix& b,
               Index count) {
  return (structure.is_complex ? solve_as<Number> : solve_as<double>)(queue, structure, a, b, count);
}

double bytes(const Structure& structure) {
  const double diagonals =
      2 * static_cast<double>(structure.band.kl) + static_cast<double>(structure.band.ku) + 1;
  const double scalar_bytes = structure.is_complex ? sizeof(Number) : sizeof(double);
  const double row_bytes = (diagonals + static_cast<double>(structure.nrhs)) * scalar_bytes + sizeof(Pivot);
  return static_cast<double>(structure.n) * row_bytes + sizeof(Info);
}

}  // namespace

const Method band_lu{.name = "gbsv", .bytes = bytes, .solve = solve};

}  // namespace basalt::cli
