// A thread's columns lie far apart, so that in each its neighbours take the entries that follow in memory.
#pragma once

#include "gpu/blas/jobs.hpp"
#include "gpu/blas/panel.hpp"
#include "gpu/blas/results.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {

template <class T, Family Served, int Columns>
class EntryProduct {
 public:
  static constexpr int max_threads = 256;

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    return jobs(problem).grid(max_threads, max_threads);
  }

  EntryProduct(const BlasCall& call, const Variant& /*variant*/) : call_(call), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const { jobs_.for_each_block(max_threads, *this); }

  BASALT_DEVICE void run_block(int block) const {
    jobs_.with_job(block * max_threads + Thread::rank(), [&](const Job& job) {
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

  BASALT_DEVICE void operator()() const { jobs_.for_each_block(max_threads, *this); }

  BASALT_DEVICE void run_block(int block) const {
    jobs_.with_job(block * max_threads + Thread::rank(), [&](const Job& job) {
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

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
