#include <array>
#include <stdexcept>
#include <vector>

#include "ranks/contender.hpp"

// ScaLAPACK has no header. A matrix is its local array, the row and column at which it begins, and its
// descriptor. NOLINTBEGIN(readability-identifier-naming)
extern "C" {
using In = const int*;
using Real = const double*;
void Cblacs_get(int context, int what, int* value);
void Cblacs_gridinit(int* context, const char* order, int rows, int columns);
void Cblacs_gridinfo(int context, int* rows, int* columns, int* row, int* column);
void Cblacs_gridexit(int context);
int numroc_(In size, In block, In hand, In first_hand, In hands);
void pdgemm_(const char*, const char*, In m, In n, In k, Real alpha, Real a, In, In, In, Real b, In, In, In,
             Real beta, double* c, In, In, In);
void pdsymm_(const char*, const char*, In m, In n, Real alpha, Real a, In, In, In, Real b, In, In, In,
             Real beta, double* c, In, In, In);
void pdpotrf_(const char*, In n, double* a, In, In, In, int* info, std::size_t letters);
void pdgetrf_(In m, In n, double* a, In, In, In, int* pivots, int* info);
void pdgeqrf_(In m, In n, double* a, In, In, In, double* tau, double* work, In work_size, int* info);
void pdgelqf_(In m, In n, double* a, In, In, In, double* tau, double* work, In work_size, int* info);
}
// NOLINTEND(readability-identifier-naming)

namespace basalt::bench {
namespace {

class OnScalapack final : public Contender {
 public:
  explicit OnScalapack(RankCase problem) : case_(std::move(problem)) {
    constexpr int first_hand = 0;
    Cblacs_get(-1, 0, &context_);
    Cblacs_gridinit(&context_, "R", case_.grid.rows, case_.grid.columns);
    Cblacs_gridinfo(context_, &case_.grid.rows, &case_.grid.columns, &row_, &column_);
    rows_ = numroc_(&n_, &block_, &row_, &first_hand, &case_.grid.rows);
    columns_ = numroc_(&n_, &block_, &column_, &first_hand, &case_.grid.columns);
  }
  OnScalapack(const OnScalapack&) = delete;
  OnScalapack& operator=(const OnScalapack&) = delete;
  ~OnScalapack() override { Cblacs_gridexit(context_); }

  void restore_inputs() override {
    const auto global = [&](Index local, int hand, int hands) {
      return (local / block_ * hands + hand) * block_ + local % block_;
    };
    for (int matrix = 0; matrix < (case_.is_product() ? 3 : 1); ++matrix) {
      std::vector<double>& local = arrays_.at(matrix);
      local.resize(rows_ * columns_);
      for (Index j = 0; j < columns_; ++j) {
        for (Index i = 0; i < rows_; ++i)
          local[i + j * rows_] =
              case_.entry(matrix, global(i, row_, case_.grid.rows), global(j, column_, case_.grid.columns));
      }
    }
  }

  void run() override {
    const std::array descriptor{
        1, context_, n_, n_, block_, block_, 0, 0, std::max(static_cast<int>(rows_), 1)};
    const int* const d = descriptor.data();
    const int* const n = &n_;
    const int corner = 1;
    const int* const at = &corner;
    const double one = 1;
    const double zero = 0;
    const auto [a, b, c] = std::array{arrays_[0].data(), arrays_[1].data(), arrays_[2].data()};
    const auto work_size = static_cast<int>(block_ * (rows_ + columns_ + block_));
    std::vector<double> work(work_size);
    std::vector<double> tau(n_);
    std::vector<int> pivots(rows_ + block_);
    int info = 0;
    const std::string& routine = case_.routine;
    if (routine == "gemm") pdgemm_("N", "N", n, n, n, &one, a, at, at, d, b, at, at, d, &zero, c, at, at, d);
    if (routine == "symm") pdsymm_("L", "L", n, n, &one, a, at, at, d, b, at, at, d, &zero, c, at, at, d);
    if (routine == "potrf") pdpotrf_("L", n, a, at, at, d, &info, 1);
    if (routine == "getrf") pdgetrf_(n, n, a, at, at, d, pivots.data(), &info);
    if (routine == "geqrf") pdgeqrf_(n, n, a, at, at, d, tau.data(), work.data(), &work_size, &info);
    if (routine == "gelqf") pdgelqf_(n, n, a, at, at, d, tau.data(), work.data(), &work_size, &info);
    if (info != 0) throw std::runtime_error("ScaLAPACK returned info = " + std::to_string(info));
  }

  [[nodiscard]] Index block() const override { return block_; }

 private:
  RankCase case_;
  int n_ = static_cast<int>(case_.n);
  int block_ = static_cast<int>(case_.block > 0 ? case_.block : 128);
  int context_ = 0;
  int row_ = 0;
  int column_ = 0;
  Index rows_ = 0;
  Index columns_ = 0;
  std::array<std::vector<double>, 3> arrays_;
};

}  // namespace

std::unique_ptr<Contender> on_scalapack(const RankCase& problem) {
  return std::make_unique<OnScalapack>(problem);
}

}  // namespace basalt::bench
