// Elimination with a row of the window in each lane's registers, and several members in a warp.
//
// Rows never move. The pivot row leaves through its record, from which the other lanes read it, and its lane
// takes the next row to enter.
#include "gpu/band/ring_factor.hpp"
#include "gpu/lane_pivot.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// Lower is odd: shared memory serves a read at twice the rate if lanes ask for the same address in pairs.
template <class T, bool Solves, int Lower, int Reach>
class RowSteps {
 public:
  using Value = T;
  static constexpr bool solves = Solves;
  static constexpr int lower = Lower;
  static constexpr int reach = Reach;
  static constexpr int lanes = Lower + 1;
  static constexpr int alignment = 16 / sizeof(T);
  static constexpr int fields = Reach + (Solves ? 2 : 1);
  static constexpr int pitch = round_up(fields, alignment);

  static bool fits(const BandShape<>& shape) {
    return shape.lower <= Lower && shape.lower + shape.upper <= Reach;
  }
  static BASALT_DEVICE int lead(const BandShape<int>& shape) { return shape.lower; }

  BASALT_DEVICE RowSteps(const Group<T>& group, const BandShape<int>& shape)
      : shape_(shape),
        has_members_(group.warp * Team::per_warp < group.members),
        member_(group.warp * Team::per_warp + std::min(team_.index(), Team::per_warp - 1)),
        is_active_(team_.index() < Team::per_warp && member_ < group.members && team_.rank() <= shape.lower),
        is_free_(is_active_ && team_.rank() == shape.lower) {
    member_ = std::min(member_, group.members - 1);
    if constexpr (Solves) {
      if (team_.rank() < shape.lower) row_.entries[Reach + 1] = group.rhs.home(member_)[team_.rank()];
    }
  }

  [[nodiscard]] BASALT_DEVICE int member() const { return member_; }

  BASALT_DEVICE void eliminate(const RingBlock<T>& block) {
    if (!has_members_) return;
    if (block.first == 0) fill(block);
    Row* const records = reinterpret_cast<Row*>(block.records);
    T* multipliers = block.multipliers;
    Pivot* pivots = block.pivots;
    int slot = block.slot;
    // The pivot search starts with this entry, so it is loaded a step ahead.
    T bottom = records[slot].entries[0];
    BASALT_NO_UNROLL
    for (int j = block.first; j < block.end; ++j, multipliers += Lower, ++pivots) {
      Row& record = records[slot];
      const T own = select(is_free_, bottom, row_.entries[0]);
      order_ = is_free_ ? shape_.lower : order_;
      if (is_free_) row_ = record;
      const auto pivot =
          choose_pivot(team_, Candidate<T>{own, order_, is_active_ && order_ < shape_.m - j}, own);
      if (pivot.is_zero && info_ == 0) info_ = j + 1;
      const int pivot_order = Warp::shuffle(order_, pivot.lane);

      Warp::sync();
      is_free_ = is_active_ && Warp::rank() == pivot.lane;
      if (is_free_) record = row_;
      Warp::sync();
      const Row u = record;
      slot = block.after(slot);
      bottom = records[slot].entries[0];

      const T multiplier = pivot.divisor.divide(own);
      if (is_free_) *pivots = j + order_ + 1;
      order_ = (order_ == 0 ? pivot_order : order_) - 1;
      if (is_active_ != is_free_) multipliers[order_] = multiplier;
      BASALT_UNROLL
      for (int c = 1; c < fields; ++c) {
        row_.entries[c <= Reach ? c - 1 : c] = minus_product(row_.entries[c], multiplier, u.entries[c]);
      }
      row_.entries[Reach] = zero<T>();
    }
  }

  BASALT_DEVICE void report(Info& info) const {
    if (is_active_ && team_.rank() == 0) info = info_;
  }

 private:
  using Team = LaneTeam<lanes>;

  struct alignas(16) Row {
    Registers<T, pitch> entries;
  };

  /// The rows above the first to enter lie in the records before 0.
  BASALT_DEVICE void fill(const RingBlock<T>& block) {
    const int early = shape_.lower - team_.rank();
    if (early <= 0) return;
    const T* first_column = block.records + (block.slots - early) * pitch + early;
    BASALT_UNROLL
    for (int c = 0; c < Reach; ++c) row_.entries[c] = c + early <= Reach ? first_column[c] : zero<T>();
  }

  const BandShape<int>& shape_;
  Team team_;
  /// Idle lanes read along with the last member. An idle warp would race with the one that has it.
  bool has_members_;
  int member_;
  bool is_active_;
  /// Whether this lane takes the next row.
  bool is_free_;
  /// The row that LAPACK would have this one in, less j.
  int order_ = team_.rank();
  Row row_{};
  Info info_ = 0;
};

template <class T, bool Solves>
struct RowClasses {
  template <int Lower, int Reach>
  using Class = RingFactor<RowSteps<T, Solves, Lower, Reach>>;

  static std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
    return first_fitting<BandCall, Class<5, 10>>(problem, variant);
#else
    return first_fitting<BandCall, Class<3, 6>, Class<5, 8>, Class<5, 10>, Class<7, 14>, Class<11, 18>>(
        problem, variant);
#endif
  }
};

}  // namespace

std::optional<Plan> plan_band_row_factor(const Problem& problem, const Variant& variant) {
  return plan_ring_factor<RowClasses>(problem, variant);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
