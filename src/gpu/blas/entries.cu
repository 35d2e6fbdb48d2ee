// A thread's columns lie far apart, so that in each its neighbours take the entries that follow in memory.
#include "gpu/blas/jobs.hpp"
#include "gpu/blas/panel.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/results.hpp"
#include "kernels/blas_general.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, Family Served, int Columns>
class EntryProduct {
 public:
  static constexpr int max_threads = 256;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(max_threads, max_threads);
  }

  EntryProduct(const BlasCall& call, const Variant& /*variant*/) : call_(call), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(Thread::rank(), max_threads, [&](const Job& job) {
      const Product<T, Served> product(call_, job.member);
      const Lines row{job.down, 0, job.down + 1};
      const Lines columns{job.across, jobs_.across(), product.n()};
      const Results<T, 1, Columns> out(product, row, [&](int c) { return columns[c]; });
      std::array<T, Columns> sums{};
      auto a = panel_of_a<1, terms>(product, row, {0, 1, product.terms()});
      auto b = panel_of_b<Columns, terms>(product, columns, {0, 1, product.terms()});
      BASALT_NO_UNROLL
      for (int first = 0; first < product.terms(); first += terms) {
        a.load_next();
        b.load_next();
        BASALT_UNROLL
        for (int t = 0; t < terms; ++t) {
          BASALT_UNROLL
          for (int c = 0; c < Columns; ++c) sums[c] = plus_product(sums[c], a(0, t), b(c, t));
        }
      }
      out.store([&](int /*r*/, int c) { return sums[c]; });
    });
  }

 private:
  static constexpr int terms = Served == Family::RankOne ? 1 : 4;

  static Jobs jobs(const Problem& problem) {
    return {problem.m, ceil_div(problem.n, Columns), problem.count};
  }

  BlasCall call_;
  Jobs jobs_;
};

/// A vector is taken as a row. In place, the thread of an entry below the diagonal also moves its mirror
/// image.
template <class T, bool InPlace>
class EntryCopy {
 public:
  static constexpr int max_threads = 256;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(max_threads, max_threads);
  }

  EntryCopy(const BlasCall& call, const Variant& /*variant*/)
      : from_(call.problem.n == 1 ? call.a.transposed() : call.a),
        to_(call.problem.n == 1 ? call.c.transposed() : call.c),
        length_(static_cast<int>(length(call.problem))),
        jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(Thread::rank(), max_threads, [&](const Job& job) {
      const OperandView<T> from = member_of<T>(from_, job.member);
      const OperandView<T> to = member_of<T>(to_, job.member);
      const int i = job.down;
      const Lines columns{job.across, jobs_.across(), InPlace ? i + 1 : length_};
      std::array<T, per_thread> entries{};
      std::array<T, per_thread> mirrored{};
      BASALT_UNROLL
      for (int c = 0; c < per_thread; ++c) {
        if (columns.has(c)) entries[c] = from.stored(i, columns[c]);
        if (InPlace && columns.has(c)) mirrored[c] = to.stored(i, columns[c]);
      }
      BASALT_UNROLL
      for (int c = 0; c < per_thread; ++c) {
        if (columns.has(c)) to.stored(i, columns[c]) = conjugate_if(from.conjugate, entries[c]);
        if (InPlace && columns.has(c)) from.stored(i, columns[c]) = conjugate_if(from.conjugate, mirrored[c]);
      }
    });
  }

 private:
  static constexpr int per_thread = 32 / sizeof(T);

  static Index length(const Problem& problem) { return problem.n == 1 ? problem.m : problem.n; }
  static Jobs jobs(const Problem& problem) {
    return {problem.n == 1 ? 1 : problem.m, ceil_div(length(problem), per_thread), problem.count};
  }

  Operand from_;
  Operand to_;
  int length_;
  Jobs jobs_;
};

template <class T>
class ColumnTriangular {
 public:
  static constexpr int max_threads = 128;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(max_threads, max_threads);
  }

  ColumnTriangular(const BlasCall& call, const Variant& /*variant*/)
      : call_(call), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(Thread::rank(), max_threads, [&](const Job& job) {
      const Product<T, Family::Trmm> product(call_, job.member);
      if (!is_zero(product.alpha)) {
        triangular_column(call_.problem, product.a, product.c, product.alpha, job.across);
        return;
      }
      for (int i = 0; i < product.m(); ++i) product.c.stored(i, job.across) = zero<T>();
    });
  }

 private:
  static Jobs jobs(const Problem& problem) { return {1, problem.n, problem.count}; }

  BlasCall call_;
  Jobs jobs_;
};

}  // namespace

std::optional<BlasPlan> plan_entry_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() -> std::optional<BlasPlan> {
    if (is_rank_one(problem.routine)) {
      if (variant.block == 2) return plan_kernel<EntryProduct<T, Family::RankOne, 2>>(problem, variant);
      if (variant.block == 4) return plan_kernel<EntryProduct<T, Family::RankOne, 4>>(problem, variant);
    } else if (is_mirrored(problem.routine)) {
      if (variant.block == 2) return plan_kernel<EntryProduct<T, Family::Mirrored, 2>>(problem, variant);
    } else {
      if (variant.block == 1) return plan_kernel<EntryProduct<T, Family::Plain, 1>>(problem, variant);
      if (variant.block == 2) return plan_kernel<EntryProduct<T, Family::Plain, 2>>(problem, variant);
    }
    return std::nullopt;
  });
}

std::optional<BlasPlan> plan_entry_copy(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() {
    return problem.routine == Routine::TransposeInPlace ? plan_kernel<EntryCopy<T, true>>(problem, variant)
                                                        : plan_kernel<EntryCopy<T, false>>(problem, variant);
  });
}

std::optional<BlasPlan> plan_column_triangular(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision,
                    [&]<class T>() { return plan_kernel<ColumnTriangular<T>>(problem, variant); });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
