#include <basalt/tile.hpp>

#include "ranks/contender.hpp"

namespace basalt::bench {
namespace {

using Doubles = tile::Matrix<double>;

struct Generate {
  static constexpr const char* name = "generate";
  static void cpu(tile::Worker& /*worker*/, const RankCase* problem, int matrix,
                  const tile::Write<double>& a) {
    for (Index j = 0; j < a.columns(); ++j) {
      for (Index i = 0; i < a.rows(); ++i)
        a(i, j) = problem->entry(matrix, a.first_row() + i, a.first_column() + j);
    }
  }
};

class OnTiles final : public Contender {
 public:
  OnTiles(RankCase problem, const tile::Runtime& runtime) : case_(std::move(problem)), runtime_(runtime) {}

  void restore_inputs() override {
    factors_.reset();
    generate(a_, 0);
    if (case_.is_product()) {
      generate(b_, 1);
      generate(c_, 2);
    }
    runtime_.wait();
  }

  void run() override {
    if (case_.routine == "gemm") tile::gemm(1, a_, b_, 0, c_);
    if (case_.routine == "symm") tile::symm(Side::Left, 1, a_.symmetric(Uplo::Lower), b_, 0, c_);
    if (case_.routine == "potrf") tile::potrf(a_.hermitian(Uplo::Lower));
    if (case_.routine == "getrf") tile::getrf(a_, pivots_);
    if (case_.routine == "geqrf") factors_ = tile::geqrf(a_);
    if (case_.routine == "gelqf") factors_ = tile::gelqf(a_);
    runtime_.wait();
  }

  [[nodiscard]] Index block() const override { return a_.tile_shape().columns; }

  /// Factors solve A x = y, and products give x = C y, which is then compared through the inputs.
  std::optional<double> error() override {
    const Doubles y(case_.n, 1);
    const Doubles x(case_.n, 1);
    generate(y, 1);
    if (case_.is_product()) {
      tile::gemm(1, b_, y, 0, x);
      const Doubles difference(case_.n, 1);
      tile::gemm(1, c_, y, 0, difference);
      return residual(x, difference);
    }
    tile::copy(y, x);
    solve(x);
    generate(a_, 0);
    return residual(x, y);
  }

 private:
  void generate(const Doubles& a, int matrix) const {
    for (Index j = 0; j < a.tile_columns(); ++j) {
      for (Index i = 0; i < a.tile_rows(); ++i) tile::submit<Generate>(&case_, matrix, a(i, j));
    }
  }

  void solve(const Doubles& x) const {
    if (case_.routine == "potrf") tile::potrs(a_.hermitian(Uplo::Lower), x);
    if (case_.routine == "getrf") tile::getrs(Op::NoTrans, a_, pivots_, x);
    if (!factors_) return;
    const bool is_lq = case_.routine == "gelqf";
    if (!is_lq) tile::unmqr(Side::Left, Op::ConjTrans, *factors_, x);
    tile::trsm(Side::Left, 1, a_.triangular(is_lq ? Uplo::Lower : Uplo::Upper), x);
    if (is_lq) tile::unmlq(Side::Left, Op::ConjTrans, *factors_, x);
  }

  /// |A x - y| / (|A| |x|).
  [[nodiscard]] double residual(const Doubles& x, const Doubles& y) const {
    const auto size = [](const Doubles& of) { return tile::norm(tile::Norm::Frobenius, of).get(); };
    tile::gemm(1, a_, x, -1, y);
    const double relative = size(y) / (size(a_) * size(x));
    runtime_.wait();
    return relative;
  }

  RankCase case_;
  const tile::Runtime& runtime_;
  Doubles a_{case_.n, case_.n, {case_.block, case_.block}};
  Doubles b_{case_.n, case_.n, {case_.block, case_.block}};
  Doubles c_{case_.n, case_.n, {case_.block, case_.block}};
  tile::Matrix<Pivot> pivots_{case_.n, 1};
  std::optional<tile::Factors> factors_;
};

}  // namespace

std::unique_ptr<Contender> on_tiles(const RankCase& problem, const tile::Runtime& runtime) {
  return std::make_unique<OnTiles>(problem, runtime);
}

}  // namespace basalt::bench
