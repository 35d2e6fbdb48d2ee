// gemv and tiny products: each entry of C is a dot product, which a few lanes share.
#include "kernels/blas_view.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

template <class T>
class Dots {
 public:
  /// The lanes' sums, with a gap after each entry's to spread them over the banks.
  using Scratch = std::array<T, 2 * std::size_t{full_team}>;

  /// `shares` is a power of two.
  Dots(const BlasCall& call, int shares)
      : call_(call),
        entries_(call.problem.m * call.problem.n * call.problem.count),
        shares_log2_(std::countr_zero(static_cast<unsigned>(shares))) {}

  [[nodiscard]] Index jobs() const { return ceil_div(entries_, per_team()); }

  BASALT_INLINE void operator()(Scratch& sums, Index job) const {
    const int shares = 1 << shares_log2_;
    PerLane<Place> places;
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      const Place& place = places[lane] = place_of(job, lane);
      if (place.exists) sums[place.slot * (shares + 1) + place.share] = partial_sum(place);
    });
    sync_team();
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      const Place& place = places[lane];
      if (!place.exists || place.share != 0) return;
      T sum = zero<T>();
      for (int share = 0; share < shares; ++share) sum = sum + sums[place.slot * (shares + 1) + share];
      update_entry(call_.problem, OperandView<T>(call_.c, place.member), place.i, place.j,
                   scalar_of<T>(call_.alpha, place.member), sum, scalar_of<T>(call_.beta, place.member));
    });
    sync_team();
  }

 private:
  /// The terms that a lane loads before it adds them.
  static constexpr int depth = sizeof(T) <= 8 ? 8 : 4;

  struct Place {
    Index member;
    int i;
    int j;
    /// Which of the team's entries, and which of that entry's lanes.
    int slot;
    int share;
    bool exists;
  };

  [[nodiscard]] BASALT_INLINE int per_team() const { return full_team >> shares_log2_; }

  /// Neighbouring lanes read neighbouring entries of A.
  [[nodiscard]] BASALT_INLINE Place place_of(Index job, int lane) const {
    const Problem& problem = call_.problem;
    const bool along_rows = problem.op != Op::NoTrans;
    const int slot = along_rows ? lane >> shares_log2_ : lane & (per_team() - 1);
    const int share = along_rows ? lane & ((1 << shares_log2_) - 1) : (lane << shares_log2_) / full_team;
    const Index entry = job * per_team() + slot;
    const Index column = entry / problem.m;
    const Index member = problem.n == 1 ? column : column / problem.n;
    return {member,
            static_cast<int>(entry - column * problem.m),
            static_cast<int>(column - member * problem.n),
            slot,
            share,
            entry < entries_};
  }

  [[nodiscard]] BASALT_INLINE T partial_sum(const Place& place) const {
    T sum = zero<T>();
    if (is_zero(scalar_of<T>(call_.alpha, place.member))) return sum;
    const OperandView<T> a(call_.a, place.member);
    const OperandView<T> b(call_.b, place.member);
    const T* row = &a.stored(place.i, place.share);
    const T* column = &b.stored(place.share, place.j);
    const Index row_step = a.column_step * (1 << shares_log2_);
    const Index column_step = b.row_step * (1 << shares_log2_);
    const auto terms =
        static_cast<int>((call_.problem.k - 1 - place.share + (1 << shares_log2_)) >> shares_log2_);
    BASALT_NO_UNROLL
    for (int left = terms; left > 0; left -= depth) {
      std::array<T, depth> of_a;
      std::array<T, depth> of_b;
      BASALT_UNROLL
      for (int l = 0; l < depth; ++l, row += row_step, column += column_step) {
        of_a[l] = l < left ? *row : zero<T>();
        of_b[l] = l < left ? *column : zero<T>();
      }
      BASALT_UNROLL
      for (int l = 0; l < depth; ++l) {
        sum = sum + conjugate_if(a.conjugate, of_a[l]) * conjugate_if(b.conjugate, of_b[l]);
      }
    }
    return sum;
  }

  BlasCall call_;
  Index entries_;
  int shares_log2_;
};

}  // namespace

void run_blas_dots(int device, const BlasCall& call, const Variant& variant) {
  with_value(call.problem.precision, [&]<class T>() {
    const Dots<T> kernel(call, variant.threads);
    launch(device, kernel, kernel.jobs());
  });
}

}  // namespace basalt::openmp
