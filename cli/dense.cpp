// Systems that are stored in full: by Cholesky or LU if they are square, and else by least squares.
#include <basalt/basalt.hpp>

#include "copies.hpp"

namespace basalt::cli {
namespace {

template <class T>
class DenseSystem {
 public:
  DenseSystem(const Queue& queue, const Structure& structure, const SparseMatrix& a, const DenseMatrix& b,
              Index count)
      : queue_(queue), structure_(structure), a_(a), b_(b), count_(count) {}

  [[nodiscard]] Solution solve() const {
    if (structure_.m != structure_.n) return by_least_squares();
    std::optional<Solution> solution = by_cholesky();
    return solution ? std::move(*solution) : by_lu();
  }

 private:
  /// Empty unless A is Hermitian and clearly positive definite. Rounding can give a singular matrix a tiny
  /// positive pivot where LU finds the zero.
  [[nodiscard]] std::optional<Solution> by_cholesky() const {
    constexpr Wide least_share_of_diagonal = 1e-8;
    std::vector<T> values = storage_.holding<T>(a_);
    const auto is_mirrored = [&](const Entry& entry) {
      return Number(values[storage_.offset(entry.column, entry.row)]) == std::conj(entry.value);
    };
    std::vector<double> diagonal(structure_.n);
    for (Index j = 0; j < structure_.n; ++j) diagonal[j] = std::real(values[storage_.offset(j, j)]);
    const auto is_positive = [](double entry) { return entry > 0; };
    if (!std::ranges::all_of(diagonal, is_positive) || !std::ranges::all_of(a_.entries, is_mirrored))
      return std::nullopt;

    Solved<T> solved = solve_with(Routine::Posv, std::move(values));
    if (std::ranges::count(solved.info, 0) != count_) return std::nullopt;
    for (Index j = 0; j < structure_.n; ++j) {
      if (solved.squared_pivot(j) < least_share_of_diagonal * diagonal[j]) return std::nullopt;
    }
    const Wide logabsdet = 2 * solved.log_modulus();
    return Solution{problem(Routine::Posv), std::move(solved.x), logabsdet, solved.seconds};
  }

  [[nodiscard]] Solution by_lu() const {
    Solved<T> solved = solve_with(Routine::Gesv, storage_.holding<T>(a_));
    solved.check_lu(structure_);
    const Wide logabsdet = solved.log_modulus();
    return {problem(Routine::Gesv), std::move(solved.x), logabsdet, solved.seconds};
  }

  [[nodiscard]] Solution by_least_squares() const {
    Solved<T> solved = solve_with(Routine::Gels, storage_.holding<T>(a_));
    solved.check(structure_, is_wide() ? "LQ" : "QR", [&](Info first) {
      return fmt::format("the matrix is rank deficient: {} {} {}", is_wide() ? "row" : "column", first,
                         first == 1 ? "is zero" : "is zero or depends on those before it");
    });
    return {problem(Routine::Gels), std::move(solved.x), std::nullopt, solved.seconds};
  }

  [[nodiscard]] Solved<T> solve_with(Routine routine, std::vector<T> values) const {
    return solve_copies(queue_, structure_, storage_, std::move(values), b_, count_,
                        [&](const Copies<T>& copies) {
                          const auto a = MatrixBatch<T>::packed(copies.a, structure_.m, structure_.n, count_);
                          if (structure_.tiles != nullptr) {
                            const Info info = structure_.tiles->solve(routine, a, copies.b);
                            copy(queue_, &info, copies.info.data(), 1);
                            return queue_.sync();
                          }
                          if (routine == Routine::Posv)
                            return posv(queue_, Uplo::Lower, a, copies.b, copies.info);
                          if (routine == Routine::Gesv)
                            return gesv(queue_, a, copies.pivots, copies.b, copies.info);
                          return gels(queue_, Op::NoTrans, a, copies.b, copies.info);
                        });
  }

  [[nodiscard]] bool is_wide() const { return structure_.m < structure_.n; }

  [[nodiscard]] Problem problem(Routine routine) const {
    return {.routine = routine,
            .precision = precision_of<T>,
            .op = is_wide() ? Op::ConjTrans : Op::NoTrans,
            .m = std::max(structure_.m, structure_.n),
            .n = std::min(structure_.m, structure_.n),
            .nrhs = structure_.nrhs,
            .count = count_,
            .uplo = is_wide() ? Uplo::Upper : Uplo::Lower};
  }

  const Queue& queue_;
  const Structure& structure_;
  const SparseMatrix& a_;
  const DenseMatrix& b_;
  Index count_;
  Storage storage_{.size = structure_.m * structure_.n, .column_step = structure_.m};
};

Solution solve(const Queue& queue, const Structure& structure, const SparseMatrix& a, const DenseMatrix& b,
               Index count) {
  if (structure.is_complex) return DenseSystem<Number>(queue, structure, a, b, count).solve();
  return DenseSystem<double>(queue, structure, a, b, count).solve();
}

double bytes(const Structure& structure) {
  return copy_bytes(structure, static_cast<double>(structure.m) * static_cast<double>(structure.n));
}

}  // namespace

const Method dense{.storage = "dense", .bytes = bytes, .solve = solve};

}  // namespace basalt::cli
