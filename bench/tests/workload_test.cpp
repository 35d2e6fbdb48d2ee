// The benchmark must not pass a wrong result.
#include "workload.hpp"

#include <basalt/views.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "rig.hpp"

namespace basalt::bench {
namespace {

constexpr Index n = 12;
constexpr Index kl = 2;
constexpr Index ku = 3;

/// The batch of each operand, as a call left it.
struct Results {
  /// A, band or dense.
  std::span<double> ab;
  std::span<Pivot> pivots;
  std::span<Info> info;
  std::span<double> b;
  /// The output of a BLAS routine.
  std::span<double> c;
};
using Damage = std::function<void(const Results&)>;

/// The CPU rig with a pool of a few members, which damages the results of each call.
class FaultyRig final : public Rig {
 public:
  explicit FaultyRig(Damage damage) : Rig(Queue::cpu(1), {.pool_bytes = 1}), damage_(std::move(damage)) {}

  void replicate(const Replicas& replicas, Index first) override {
    operands_.push_back(replicas);
    cpu_->replicate(replicas, first);
  }
  bool replicas_agree(const Replicas& replicas) override { return cpu_->replicas_agree(replicas); }
  double microseconds(const std::function<void()>& call) override {
    call();
    operands_.resize(4);
    damage_({batch<double>(0), batch<Pivot>(1), batch<Info>(2), batch<double>(3), batch<double>(2)});
    operands_.clear();
    return 1;
  }

 private:
  template <class T>
  std::span<T> batch(std::size_t operand) {
    const Replicas& replicas = operands_[operand];
    return {reinterpret_cast<T*>(replicas.batch), replicas.count * replicas.member_bytes / sizeof(T)};
  }

  std::unique_ptr<Rig> cpu_ = cpu_rig(1);
  Damage damage_;
  std::vector<Replicas> operands_;
};

bool passes(const std::string& routine, const Damage& damage) {
  FaultyRig rig(damage);
  const Case row{"test", routine, Precision::D, n, n, n, kl, ku, 2, 10, {}};
  const std::unique_ptr<Workload> workload = make_workload(rig, row, Op::NoTrans);
  workload->prepare();
  return workload->measure(rig.queue(), 1).fault.empty();
}

/// Applies `change` to one entry of all members, so that replicas still agree.
template <class T, class Change>
void change_each(std::span<T> batch, Index member_size, Index entry, const Change& change) {
  for (Index i = entry; i < std::ssize(batch); i += member_size) batch[i] = change(batch[i]);
}

double nudged(double x) { return x * (1 + 1e-6); }
double not_a_number(double /*x*/) { return std::numeric_limits<double>::quiet_NaN(); }
double infinite(double /*x*/) { return std::numeric_limits<double>::infinity(); }

TEST(Workload, PassesUndamagedResults) {
  for (const char* routine : {"gbtrf", "gbtrs", "gbsv"}) EXPECT_TRUE(passes(routine, [](const Results&) {}));
}

TEST(Workload, NoticesWrongFactors) {
  const Index ld = band_rows(kl, ku);
  for (const char* routine : {"gbtrf", "gbsv"}) {
    for (const Index entry : {band_offset(5, 4, kl, ku, ld), band_offset(n - 1, n - 1, kl, ku, ld)}) {
      for (const auto change : {nudged, not_a_number, infinite}) {
        EXPECT_FALSE(passes(routine, [&](const Results& r) { change_each(r.ab, ld * n, entry, change); }));
      }
    }
  }
}

TEST(Workload, NoticesWrongSolutions) {
  for (const char* routine : {"gbtrs", "gbsv"}) {
    for (const auto change : {nudged, not_a_number, infinite}) {
      EXPECT_FALSE(passes(routine, [&](const Results& r) { change_each(r.b, 2 * n, n + 3, change); }));
    }
  }
}

TEST(Workload, NoticesOneWrongEntryOfABlasResult) {
  for (const char* routine :
       {"gemm_tn", "ger", "symm", "syrk_un", "trmm", "trsm", "copy", "transpose_in_place"}) {
    EXPECT_TRUE(passes(routine, [](const Results&) {}));
    for (const auto change : {nudged, not_a_number, infinite}) {
      EXPECT_FALSE(passes(routine, [&](const Results& r) { change_each(r.c, n * n, 3, change); }));
    }
  }
}

TEST(Workload, NoticesOneWrongEntryOfADenseResult) {
  for (const auto change : {nudged, not_a_number, infinite}) {
    for (const char* routine :
         {"getrf", "gesv", "getri", "potrf", "posv_u", "geqrf", "gelqf", "ungqr", "unglq"}) {
      EXPECT_FALSE(passes(routine, [&](const Results& r) { change_each(r.ab, n * n, n + 1, change); }))
          << routine;
    }
    for (const char* routine : {"getrs_t", "gesv", "inverse", "potrs", "posv", "unmqr", "unmlq_rc", "gels"}) {
      EXPECT_FALSE(passes(routine, [&](const Results& r) { change_each(r.b, 2 * n, 3, change); })) << routine;
    }
  }
  EXPECT_FALSE(
      passes("getrf", [](const Results& r) { change_each(r.pivots, n, 0, [](Pivot) { return 1 << 30; }); }));
  EXPECT_FALSE(passes("potrf", [](const Results& r) { std::ranges::fill(r.info, 3); }));
}

TEST(Workload, NoticesWrongPivotsAndInfo) {
  EXPECT_FALSE(passes("gbtrf", [](const Results& r) { r.pivots[0] = r.pivots[0] == 1 ? 2 : 1; }));
  EXPECT_FALSE(passes("gbtrf", [](const Results& r) { r.pivots[0] = 1 << 30; }));
  for (const char* routine : {"gbtrf", "gbtrs", "gbsv"}) {
    EXPECT_FALSE(passes(routine, [](const Results& r) { std::ranges::fill(r.info, 3); }));
  }
}

TEST(Workload, NoticesOneWrongBitInTheLastReplica) {
  EXPECT_FALSE(passes("gbsv", [](const Results& r) { r.b.back() = std::nextafter(r.b.back(), 0.0); }));
}

}  // namespace
}  // namespace basalt::bench
