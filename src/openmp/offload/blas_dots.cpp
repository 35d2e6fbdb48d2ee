// gemv and tiny products: each entry of C is a dot product, which a few lanes share.
#include "kernels/blas_view.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"

namespace basalt::openmp {
namespace {

/// A lane works on `Rows` entries of one column at once, which keeps more loads on the way.
template <class T, int Rows>
class Dots {
 public:
  /// The lanes' sums, with a gap after each entry's to spread them over the banks.
  using Scratch = std::array<T, (Rows + 1) * std::size_t{full_team}>;

  /// `shares` is a power of two, and at least `Rows`.
  Dots(const BlasCall& call, int shares)
      : call_(call),
        spacing_(ceil_div(call.problem.m, Rows)),
        tops_(spacing_ * call.problem.n * call.problem.count),
        shares_log2_(std::countr_zero(static_cast<unsigned>(shares))) {}

  [[nodiscard]] Index jobs() const { return ceil_div(tops_, per_team()); }

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const {
    const int shares = 1 << shares_log2_;
    const auto sums_of = [&](const Place& place, int row) BASALT_INLINE_LAMBDA {
      return &scratch[(row * per_team() + place.slot) * (shares + 1)];
    };
    PerLane<Place> places;
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      const Place& place = places[lane] = place_of(job, lane);
      if (!place.exists) return;
      const Sums sums = partial_sums(place);
      BASALT_UNROLL
      for (int row = 0; row < Rows; ++row) sums_of(place, row)[place.share] = sums[row];
    });
    sync_team();
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      const Place& place = places[lane];
      const Index i = place.top + place.share * spacing_;
      if (!place.exists || place.share >= Rows || i >= call_.problem.m) return;
      const T* const sums = sums_of(place, place.share);
      T sum = zero<T>();
      BASALT_UNROLL_TWICE
      for (int share = 0; share < shares; ++share) sum = sum + sums[share];
      update_entry(call_.problem, OperandView<T>(call_.c, place.member), i, place.j,
                   scalar_of<T>(call_.alpha, place.member), sum, scalar_of<T>(call_.beta, place.member));
    });
    sync_team();
  }

 private:
  using Sums = std::array<T, Rows>;

  /// The terms of each row that a lane loads before it adds them.
  static constexpr int depth = Rows > 1 ? 32 / sizeof(T) : sizeof(T) <= 8 ? 8 : 4;

  struct Place {
    Index member;
    /// The first of its rows.
    int top;
    int j;
    /// Which of the team's tops, and which of that top's lanes.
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
    const Index number = job * per_team() + slot;
    const Index column = number / spacing_;
    const Index member = problem.n == 1 ? column : column / problem.n;
    return {member,
            static_cast<int>(number - column * spacing_),
            static_cast<int>(column - member * problem.n),
            slot,
            share,
            number < tops_};
  }

  [[nodiscard]] BASALT_INLINE Sums partial_sums(const Place& place) const {
    Sums sums{};
    if (is_zero(scalar_of<T>(call_.alpha, place.member))) return sums;
    const OperandView<T> a(call_.a, place.member);
    const OperandView<T> b(call_.b, place.member);
    std::array<const T*, Rows> rows;
    BASALT_UNROLL
    for (int r = 0; r < Rows; ++r)
      rows[r] = &a.stored(std::min(place.top + r * spacing_, call_.problem.m - 1), place.share);
    const T* column = &b.stored(place.share, place.j);
    const Index row_step = a.column_step * (1 << shares_log2_);
    const Index column_step = b.row_step * (1 << shares_log2_);
    const auto terms =
        static_cast<int>((call_.problem.k - 1 - place.share + (1 << shares_log2_)) >> shares_log2_);
    BASALT_NO_UNROLL
    for (int left = terms; left > 0; left -= depth) {
      std::array<Sums, depth> of_a;
      std::array<T, depth> of_b;
      BASALT_UNROLL
      for (int l = 0; l < depth; ++l, advance(column, column_step)) {
        of_b[l] = l < left ? *column : zero<T>();
        BASALT_UNROLL
        for (int r = 0; r < Rows; ++r) {
          of_a[l][r] = l < left ? *rows[r] : zero<T>();
          advance(rows[r], row_step);
        }
      }
      BASALT_UNROLL
      for (int l = 0; l < depth; ++l) {
        BASALT_UNROLL
        for (int r = 0; r < Rows; ++r)
          sums[r] = sums[r] + conjugate_if(a.conjugate, of_a[l][r]) * conjugate_if(b.conjugate, of_b[l]);
      }
    }
    return sums;
  }

  BlasCall call_;
  /// From one of a lane's rows to its next.
  Index spacing_;
  /// The first rows in all columns of all members.
  Index tops_;
  int shares_log2_;
};

}  // namespace

void run_blas_dots(int device, const BlasCall& call, const Variant& variant) {
  const auto run = [&](const auto& kernel) { launch(device, kernel, kernel.jobs()); };
  with_value(call.problem.precision, [&]<class T>() {
    if (variant.threads == 1) return run(Dots<T, 1>(call, 1));
    run(Dots<T, 4>(call, variant.threads));
  });
}

}  // namespace basalt::openmp
