// What the methods share: storing a system, solving its copies, and reading the result.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "message.hpp"
#include "method.hpp"
#include "replicas.hpp"

namespace basalt::cli {

template <class T>
T narrow(Number value) {
  if constexpr (std::same_as<T, Number>) {
    return value;
  } else {
    return value.real();
  }
}

/// Where a method keeps A: entry (i, j) is at first + i + j * column_step, in an array of `size`.
struct Storage {
  Index size = 0;
  Index column_step = 0;
  Index first = 0;

  [[nodiscard]] Index offset(Index i, Index j) const { return first + i + j * column_step; }

  template <class T>
  [[nodiscard]] std::vector<T> holding(const SparseMatrix& a) const {
    std::vector<T> values(size);
    for (const Entry& entry : a.entries) values[offset(entry.row, entry.column)] = narrow<T>(entry.value);
    return values;
  }
};

/// The packed arrays of all copies, on the device. B has max(m, n) rows.
template <class T>
struct Copies {
  T* a;
  VectorBatch<Pivot> pivots;
  MatrixBatch<T> b;
  std::span<Info> info;
};

/// The first copy's results, and every copy's info.
template <class T>
struct Solved {
  Storage storage;
  std::vector<T> factors;
  DenseMatrix x;
  std::vector<Info> info;
  double seconds = 0;

  [[nodiscard]] Wide squared_pivot(Index j) const {
    return std::norm(std::complex<Wide>(factors[storage.offset(j, j)]));
  }

  /// Of the product of the factors' diagonal.
  [[nodiscard]] Wide log_modulus() const {
    Wide sum = 0;
    for (Index j = 0; j < x.rows; ++j) sum += std::log(squared_pivot(j)) / 2;
    return sum;
  }

  /// Fails if the factors overflowed, or with `failure` of the first info that is not 0.
  template <class Failure>
  void check(const Structure& structure, std::string_view factorisation, const Failure& failure) const {
    // An infinite factor can give a finite but wrong solution, or a false zero pivot.
    if (!std::ranges::all_of(factors, is_finite))
      fail("{}: the {} factors overflow double precision", structure.name, factorisation);
    const auto failed = std::ranges::find_if(info, [](Info outcome) { return outcome != 0; });
    if (failed == info.end()) return;
    const std::string copy =
        failed == info.begin() ? "" : fmt::format(" in copy {}", failed - info.begin() + 1);
    fail("{}: {}{}", structure.name, failure(*failed), copy);
  }

  void check_lu(const Structure& structure) const {
    check(structure, "LU",
          [](Info pivot) { return fmt::format("the matrix is singular: pivot {} is zero", pivot); });
  }
};

/// Times `call(copies)`. `a` holds A in its `storage`.
template <class T, class Call>
Solved<T> solve_copies(const Queue& queue, const Structure& structure, const Storage& storage,
                       std::vector<T> a, const DenseMatrix& b, Index count, const Call& call) {
  const Index rows = std::max(structure.m, structure.n);
  const Index steps = std::min(structure.m, structure.n);
  std::vector<T> padded_b(rows * b.columns);
  for (Index e = 0; e < std::ssize(b.values); ++e)
    padded_b[e % b.rows + e / b.rows * rows] = narrow<T>(b.values[e]);
  Replicas<T> matrices(queue, std::move(a), count);
  Replicas<T> sides(queue, std::move(padded_b), count);
  Buffer<Pivot> pivots(queue, steps * count);
  Buffer<Info> info(queue, count);

  const Copies<T> copies{matrices.data(), VectorBatch<Pivot>::packed(pivots.data(), steps, count),
                         MatrixBatch<T>::packed(sides.data(), rows, b.columns, count), info};
  const auto fill = [&] {
    matrices.fill();
    sides.fill();
  };
  const double seconds = time_call(queue, fill, [&] { call(copies); });

  const std::vector<T> padded_x = std::move(sides).take_first();
  DenseMatrix x{structure.n, b.columns, std::vector<Number>(structure.n * b.columns)};
  for (Index e = 0; e < std::ssize(x.values); ++e) x.values[e] = padded_x[e % x.rows + e / x.rows * rows];
  return {storage, std::move(matrices).take_first(), std::move(x), info.to_host(), seconds};
}

/// The device memory of one copy whose A takes `entries`.
inline double copy_bytes(const Structure& structure, double entries) {
  const auto [steps, rows] =
      std::minmax({static_cast<double>(structure.m), static_cast<double>(structure.n)});
  const double scalar_bytes = structure.is_complex ? sizeof(Number) : sizeof(double);
  return (entries + rows * static_cast<double>(structure.nrhs)) * scalar_bytes + steps * sizeof(Pivot) +
         sizeof(Info);
}

}  // namespace basalt::cli
