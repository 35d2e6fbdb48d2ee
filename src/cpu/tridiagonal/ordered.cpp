// gtsv in LAPACK's order: a system at a time, or a system a SIMD lane.
#include "cpu/simd/sizes.hpp"
#include "cpu/tridiagonal/lane_rows.hpp"
#include "cpu/tridiagonal/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

template <class T>
void run_scalar(const TridiagonalCall& call, int /*block*/, Index first, Index end,
                std::byte* scratch) noexcept {
  for (Index system = first; system < end; ++system)
    solve_in_order(TridiagonalSystem<T>(call, system), reinterpret_cast<TridiagonalRow<T>*>(scratch), 1);
}

template <class T>
class SystemGroup {
  using V = PackOf<T>;
  static constexpr int lanes = lanes_of<T>;

 public:
  /// Each step waits for a division, which leaves time for a second pack of real systems.
  static constexpr int packs = is_complex<T> ? 1 : 2;
  static constexpr int size = packs * lanes;

  SystemGroup(const TridiagonalCall& call, Index group, std::byte* scratch)
      : call_(call), n_(call.problem.n), first_(group * size) {
    for (int number = 0; number < size; ++number) systems_[number] = system(number);
    for (int pack = 0; pack < packs; ++pack)
      rows_[pack] = {reinterpret_cast<V*>(scratch) + pack * StagedRows<T>::room(n_), n_};
  }

  void run(bool another_follows) {
    Ahead ahead;
    // The processor itself keeps up with short systems.
    if (another_follows && n_ > 32) request_next(ahead);
    ahead.spread_over(n_, 2 * n_);
    for (int pack = 0; pack < packs; ++pack) gather(pack);
    const bool has_zero_pivot = eliminate(ahead);
    if (call_.problem.nrhs > 0) substitute(ahead);
    for (int pack = 0; pack < packs; ++pack) conclude(pack, has_zero_pivot);
  }

 private:
  using Ahead = Prefetcher<std::size_t{4} * size>;

  /// Lanes beyond the batch repeat its last system.
  [[nodiscard]] BASALT_INLINE TridiagonalSystem<T> system(Index number) const {
    return {call_, std::min(first_ + number, system_count(call_.problem) - 1)};
  }

  void request_next(Ahead& ahead) const {
    constexpr Index most_bytes = Index{192} << 10;
    const Index bytes = std::min(n_ * Index{sizeof(T)}, most_bytes / 4 / size);
    BASALT_UNROLL
    for (int field = 0; field < 4; ++field) {
      const bool is_new = field == 3 || call_.problem.nrhs < size;
      for (int number = 0; is_new && steps_of(call_)[field] == 1 && number < size; ++number)
        ahead.add(system(size + number).array(field), bytes);
    }
  }

  void gather(int pack) const {
    const StagedRows<T>& rows = rows_[pack];
    BASALT_UNROLL
    for (int field = 0; field < 4; ++field) {
      LaneVectors<T>(steps_of(call_)[field], [&](int lane) {
        return systems_[pack * lanes + lane].array(field);
      }).gather(field % 2 == 0 ? n_ - 1 : n_, rows.array(field) + (field == 0 ? 1 : 0));
    }
    rows.array(0)[0] = rows.array(2)[n_ - 1] = zero<V>();
    rows.set(n_, {zero<V>(), zero<V>(), zero<V>(), zero<V>()});
  }

  /// Overwrites the rows with those of U. Returns whether any pivot is zero.
  [[gnu::noinline]] bool eliminate(Ahead& ahead) const {
    const auto rows = rows_;
    std::array<OrderedElimination<V>, packs> eliminations;
    auto has_zero = is_zero(V(RealOf<V>(1)));
    for (int pack = 0; pack < packs; ++pack) eliminations[pack] = OrderedElimination<V>(rows[pack][0]);
    for (Index j = 0, n = n_; j < n; ++j) {
      ahead.long_step();
      repeat(Fixed<packs>(), [&](int pack) BASALT_INLINE_LAMBDA {
        const TridiagonalRow<V> row = eliminations[pack].step(rows[pack][j + 1]);
        has_zero = has_zero || is_zero(row[0]);
        rows[pack].set(j, row);
      });
    }
    return any(has_zero);
  }

  [[gnu::noinline]] void substitute(Ahead& ahead) const {
    const auto rows = rows_;
    std::array<std::array<V, 2>, packs> later;
    later.fill({zero<V>(), zero<V>()});
    for (Index j = n_ - 1; j >= 0; --j) {
      ahead.short_step();
      ahead.short_step();
      repeat(Fixed<packs>(), [&](int pack) BASALT_INLINE_LAMBDA {
        later[pack] = {solve_for_first(rows[pack][j], later[pack]), later[pack][0]};
        rows[pack].array(3)[j] = later[pack][0];
      });
    }
  }

  void conclude(int pack, bool has_zero_pivot) const {
    const StagedRows<T>& rows = rows_[pack];
    for (int lane = 0; lane < lanes; ++lane) {
      Info info = 0;
      for (Index j = 0; has_zero_pivot && info == 0 && j < n_; ++j)
        info = is_zero(entry_of(rows.array(0) + j, lane)) ? static_cast<Info>(j + 1) : 0;
      for (Index i = 0; info != 0 && i < n_; ++i) set_lane(rows.array(3)[i], lane, not_a_number<T>());
      systems_[pack * lanes + lane].report(info);
    }
    if (call_.problem.nrhs == 0) return;
    LaneVectors<T>(call_.b.row_step, [&](int lane) {
      return systems_[pack * lanes + lane].array(3);
    }).scatter(rows.array(3), n_);
  }

  const TridiagonalCall& call_;
  Index n_;
  Index first_;
  std::array<TridiagonalSystem<T>, size> systems_;
  std::array<StagedRows<T>, packs> rows_;
};

template <class T>
void run_lanes(const TridiagonalCall& call, int /*block*/, Index first, Index end,
               std::byte* scratch) noexcept {
  for (Index group = first; group < end; ++group) SystemGroup<T>(call, group, scratch).run(group + 1 < end);
}

}  // namespace

cpu::TridiagonalJob plan_tridiagonal_scalar(const TridiagonalCall& call, int /*block*/) {
  return with_value(call.problem.precision, [&]<class T>() {
    return cpu::TridiagonalJob{run_scalar<T>, system_count(call.problem),
                               static_cast<std::size_t>(call.problem.n) * sizeof(TridiagonalRow<T>)};
  });
}

cpu::TridiagonalJob plan_tridiagonal_lanes(const TridiagonalCall& call, int /*block*/) {
  return with_value(call.problem.precision, [&]<class T>() {
    const Index packs = SystemGroup<T>::packs * StagedRows<T>::room(call.problem.n);
    return cpu::TridiagonalJob{run_lanes<T>, divide_up(system_count(call.problem), SystemGroup<T>::size),
                               static_cast<std::size_t>(packs) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
