// Elimination with a member's whole window in one thread's registers.
#include "gpu/band/ring_factor.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, bool Solves, int Lower, int Upper>
class ThreadSteps {
 public:
  using Value = T;
  static constexpr bool solves = Solves;
  static constexpr int lower = Lower;
  static constexpr int reach = Lower + Upper;
  static constexpr int lanes = 1;
  static constexpr int alignment = 1;
  static constexpr int pitch = reach + (Solves ? 2 : 1);

  static bool fits(const BandShape<>& shape) { return shape.lower <= Lower && shape.upper <= Upper; }
  static BASALT_DEVICE int lead(const BandShape<int>& /*shape*/) { return Lower; }

  BASALT_DEVICE ThreadSteps(const Group<T>& group, const BandShape<int>& shape)
      : is_active_(group.is_active) {
    if constexpr (Solves) {
      if (!is_active_) return;
      BASALT_UNROLL
      for (int i = 0; i < Lower; ++i) rhs_.slide(i < shape.n ? group.rhs.home(member())[i] : zero<T>());
    }
  }

  static BASALT_DEVICE int member() { return Thread::rank(); }

  BASALT_DEVICE void eliminate(const RingBlock<T>& block) {
    if (!is_active_) return;
    if (block.first == 0) fill(block);
    T* multipliers = block.multipliers;
    Pivot* pivot = block.pivots;
    int slot = block.slot;
    // The pivot search starts with this entry, so it is loaded a step ahead.
    T bottom = block.records[slot * pitch];
    BASALT_NO_UNROLL
    for (int j = block.first; j < block.end; ++j) {
      T* const record = block.records + slot * pitch;
      typename Window::Row row{bottom};
      BASALT_UNROLL
      for (int field = 1; field <= reach; ++field) row[field] = record[field];
      slot = block.after(slot);
      bottom = block.records[slot * pitch];
      const T incoming = Solves ? record[pitch - 1] : zero<T>();

      const auto step = window_.template eliminate<Branching::Avoid>(row);
      if (is_zero(row[0]) && info_ == 0) info_ = j + 1;

      BASALT_UNROLL
      for (int field = 0; field <= reach; ++field) record[field] = row[field];
      BASALT_UNROLL
      for (int i = 0; i < Lower; ++i) *multipliers++ = step.multipliers[i];
      *pivot++ = j + step.offset + 1;
      if constexpr (Solves) record[pitch - 1] = rhs_.lower_step(incoming, step.offset, step.multipliers);
    }
  }

  BASALT_DEVICE void report(Info& info) const {
    if (is_active_) info = info_;
  }

 private:
  using Window = BandWindow<T, Lower, reach>;

  BASALT_DEVICE void fill(const RingBlock<T>& block) {
    BASALT_UNROLL
    for (int i = 0; i < Lower; ++i) {
      const T* record = block.records + (block.slots - Lower + i) * pitch;
      typename Window::Row row;
      BASALT_UNROLL
      for (int field = 0; field <= reach; ++field) row[field] = field < Lower - i ? zero<T>() : record[field];
      window_.fill(row);
    }
  }

  bool is_active_;
  Window window_;
  Slider<T, Lower> rhs_;
  Info info_ = 0;
};

template <class T, bool Solves>
struct ThreadClasses {
  template <int Lower, int Upper>
  using Class = RingFactor<ThreadSteps<T, Solves, Lower, Upper>>;

  static std::optional<Plan> plan(const Problem& problem, const Variant& variant) {
#ifdef BASALT_MINIMAL_KERNELS
    return first_fitting<BandCall, Class<2, 3>>(problem, variant);
#else
    return first_fitting<BandCall, Class<1, 1>, Class<2, 2>, Class<2, 3>, Class<3, 3>, Class<4, 4>>(problem,
                                                                                                    variant);
#endif
  }
};

}  // namespace

std::optional<Plan> plan_band_thread_factor(const Problem& problem, const Variant& variant) {
  return plan_ring_factor<ThreadClasses>(problem, variant);
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
