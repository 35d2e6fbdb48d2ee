// One member a SIMD lane, for small members. A task is a group of as many members as there are lanes.
#include "cpu/dense/lane_algebra.hpp"
#include "cpu/dense/lane_staging.hpp"
#include "cpu/dense/outcome.hpp"
#include "cpu/dense/schedules.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// Where a thread's arrays begin in its scratch, in values.
template <class T>
struct ScratchLayout {
  Index b;
  Index tau;
  Index pivots;
  Index divisors;
  Index end;

  explicit ScratchLayout(const Problem& problem)
      : b(LaneMatrix<T>::room(problem.m, problem.n)),
        tau(b + LaneMatrix<T>::room(problem.m, columns_of_b(problem))),
        pivots(tau + LaneMatrix<T>::room(problem.n, 1)),
        divisors(pivots + problem.n),
        end(divisors + 2 * problem.n) {}

  /// getri forms its result in B's place.
  static Index columns_of_b(const Problem& problem) {
    return problem.routine == Routine::Getri ? problem.n : problem.nrhs;
  }
};

template <class T>
class Groups {
  using Algebra = LaneAlgebra<T>;
  using V = PackOf<T>;
  using Real = LaneOf<T>;
  using Reals = Pack<Real>;
  using View = OperandView<V>;
  using Ahead = typename Algebra::Ahead;
  static constexpr Index lanes = lanes_of<T>;

 public:
  Groups(const DenseCall& call, const ScratchLayout<T>& layout, V* scratch)
      : call_(call),
        routine_(call.problem.routine),
        m_(call.problem.m),
        n_(call.problem.n),
        nrhs_(layout.columns_of_b(call.problem)),
        steps_(routine_ == Routine::Ungqr ? call.problem.k : std::min(m_, n_)),
        a_(call.a, call.problem.uplo == Uplo::Upper, m_, n_, scratch),
        b_(routine_ == Routine::Getri ? call.a : call.b, call.problem.side == Side::Right, m_, nrhs_,
           scratch + layout.b),
        tau_({call.tau, 1, steps_}, false, steps_, 1, scratch + layout.tau),
        pivots_(as_reals(scratch + layout.pivots)),
        divisors_(reinterpret_cast<Divisor<V>*>(scratch + layout.divisors)) {}

  void run(Index first, Index end) {
    const bool has_solves = nrhs_ > 0 && routine_ != Routine::Unmqr;
    const bool has_factors = only_solves(routine_) || routine_ == Routine::Getri;
    const Index solve_steps = has_solves ? n_ * (divide_up(nrhs_, Algebra::block) + 1) : 0;
    for (Index task = first; task < end; ++task) {
      group_ = group_of(task);
      Ahead ahead;
      if (task + 1 < end) {
        a_.request(ahead, group_of(task + 1));
        if (nrhs_ > 0 && routine_ != Routine::Getri) b_.request(ahead, group_of(task + 1));
        ahead.spread_over(has_factors ? 0 : steps_, solve_steps);
      }
      if (is_dense_lu(routine_)) {
        run_lu(ahead);
      } else if (is_dense_cholesky(routine_)) {
        run_cholesky(ahead);
      } else {
        run_qr(ahead);
      }
    }
  }

 private:
  [[nodiscard]] LaneGroup group_of(Index task) const {
    return {task * lanes, std::min(lanes, call_.problem.count - task * lanes)};
  }
  [[nodiscard]] T diagonal(Index j, Index lane) const { return entry_of(&a_.view().stored(j, j), lane); }

  void run_lu(Ahead& ahead) {
    const bool has_factors = routine_ == Routine::Getrs || routine_ == Routine::Getri;
    const View a = a_.view();
    a_.load(group_);
    bool suspect = has_factors ? take_diagonal() : Algebra::factor_lu(a, m_, n_, pivots_, divisors_, ahead);
    if (has_factors) suspect |= take_pivots();
    if (routine_ == Routine::Getrf || routine_ == Routine::Gesv) {
      a_.store(group_);
      store_pivots();
    }
    if (routine_ == Routine::Getri || routine_ == Routine::Inverse) {
      invert(ahead);
    } else if (nrhs_ > 0) {
      solve_lu(ahead);
    }
    for (Index lane = 0; routine_ == Routine::Inverse && lane < group_.count; ++lane) {
      store_determinant<T>(call_, group_.first + lane,
                           [&](Index j) { return std::pair(diagonal(j, lane), pivot_of(j, lane)); });
    }
    conclude(suspect, [&](Index j, Index lane) {
      const Pivot pivot = has_factors ? call_.pivots.at<Pivot>(group_.first + lane)[j] : pivot_of(j, lane);
      return lu_outcome(diagonal(j, lane), pivot, j, m_);
    });
  }

  [[nodiscard]] Pivot pivot_of(Index j, Index lane) const {
    return static_cast<Pivot>(entry_of(pivots_ + j, lane)) + 1;
  }

  void store_pivots() const {
    for (Index lane = 0; lane < group_.count; ++lane) {
      auto* const pivots = call_.pivots.at<Pivot>(group_.first + lane);
      for (Index j = 0; j < steps_; ++j) pivots[j] = pivot_of(j, lane);
    }
  }

  /// Returns whether any is bad.
  bool take_pivots() {
    bool has_bad_pivots = false;
    for (Index lane = 0; lane < lanes; ++lane) {
      const auto* const pivots = call_.pivots.at<Pivot>(group_.first + std::min(lane, group_.count - 1));
      for (Index j = 0; j < n_; ++j) {
        Index row = Index{pivots[j]} - 1;
        if (!is_valid_pivot(pivots[j], j, n_)) [[unlikely]] {
          has_bad_pivots = true;
          row = j;
        }
        reinterpret_cast<Real*>(pivots_ + j)[lane] = static_cast<Real>(row);
      }
    }
    return has_bad_pivots;
  }

  /// Prepares the divisors. Returns whether any member has failed.
  [[gnu::noinline]] bool take_diagonal() {
    const View a = a_.view();
    auto failed = Reals(0) > Reals(0);
    for (Index j = 0; j < n_; ++j) {
      const V entry = a.stored(j, j);
      const Reals size = routine_ == Routine::Potrs ? larger(real(entry), Reals(0)) : magnitude(entry);
      failed = failed || is_zero(size);
      divisors_[j] = divisor_of(entry);
    }
    return any(failed);
  }

  /// A conjugated matrix is left as it is: its system is the conjugate of one without.
  void solve_lu(Ahead& ahead) {
    const View x = b_.view();
    const bool is_plain = call_.problem.op == Op::NoTrans;
    const bool conjugates = (call_.problem.op == Op::ConjTrans) != call_.a.conjugate;
    b_.load(group_);
    b_.conjugate_if(conjugates);
    if (is_plain) Algebra::swap(x, n_, nrhs_, pivots_, {0, n_ - 1});
    const View a = is_plain ? a_.view() : a_.view().transposed();
    Algebra::solve_lower(a, is_plain ? nullptr : divisors_, x, n_, nrhs_, ahead);
    Algebra::solve_upper(a, is_plain ? divisors_ : nullptr, x, n_, nrhs_, ahead);
    if (!is_plain) Algebra::swap(x, n_, nrhs_, pivots_, {0, n_ - 1}, true);
    b_.conjugate_if(conjugates);
    b_.store(group_);
  }

  /// Solves X A = I, a block of X's rows at a time. The first solve skips their leading zeros.
  void invert(Ahead& ahead) {
    const View a = a_.view().transposed();
    for (Index first = 0; first < n_; first += Algebra::block) {
      const View x = b_.view().transposed().from(0, first);
      const Index columns = std::min<Index>(Algebra::block, n_ - first);
      for (Index j = 0; j < columns; ++j) {
        for (Index i = 0; i < n_; ++i) x.stored(i, j) = zero<V>();
        x.stored(first + j, j) = V(Reals(1));
      }
      Algebra::solve_lower(a.from(first, first), divisors_ + first, x.from(first, 0), n_ - first, columns,
                           ahead);
      Algebra::solve_upper(a, nullptr, x, n_, columns, ahead);
      Algebra::swap(x, n_, columns, pivots_, {0, n_ - 1}, true);
    }
    b_.store(group_);
  }

  void run_cholesky(Ahead& ahead) {
    const View a = a_.view();
    a_.load_lower(group_);
    bool suspect = false;
    if (routine_ == Routine::Potrs) {
      suspect = take_diagonal();
    } else {
      suspect = Algebra::factor_cholesky(a, n_, divisors_, ahead);
      a_.store_lower(group_);
    }
    if (nrhs_ > 0) {
      b_.load(group_);
      b_.conjugate_if(call_.a.conjugate);
      Algebra::solve_lower(a, divisors_, b_.view(), n_, nrhs_, ahead);
      b_.conjugate_if(true);
      Algebra::solve_upper(a.transposed(), divisors_, b_.view(), n_, nrhs_, ahead);
      b_.conjugate_if(!call_.a.conjugate);
      b_.store(group_);
    }
    conclude(suspect, [&](Index j, Index lane) { return cholesky_outcome(diagonal(j, lane), j); });
  }

  void run_qr(Ahead& ahead) {
    a_.load(group_);
    if (routine_ == Routine::Geqrf) {
      Algebra::factor_qr(a_.view(), m_, n_, tau_.view().origin, ahead);
      a_.store(group_);
      tau_.conjugate_if(call_.conjugates_tau);
      tau_.store(group_);
      return;
    }
    if (steps_ > 0) tau_.load(group_);
    routine_ == Routine::Unmqr ? apply_q(ahead) : form_q(ahead);
  }

  [[nodiscard]] BASALT_INLINE V tau_of(Index j) const {
    return tau_to_apply(call_, tau_.view().stored(j, 0));
  }

  void apply_q(Ahead& ahead) {
    a_.conjugate_if(call_.a.conjugate);
    b_.load(group_);
    for (Index turn = 0; turn < steps_; ++turn) {
      ahead.long_step();
      const Index j = call_.problem.op == Op::NoTrans ? steps_ - 1 - turn : turn;
      Algebra::reflect(a_.view().from(j, j), tau_of(j), b_.view().from(j, 0), m_ - j, nrhs_);
    }
    b_.store(group_);
  }

  /// From the last column to the first, each taking the place of its reflector.
  void form_q(Ahead& ahead) {
    const View a = a_.view();
    for (Index j = n_ - 1; j >= 0; --j) {
      const bool reflects = j < steps_;
      const V tau = reflects ? tau_of(j) : zero<V>();
      if (reflects) {
        ahead.long_step();
        Algebra::reflect(a.from(j, j), tau, a.from(j, j + 1), m_ - j, n_ - j - 1);
      }
      for (Index i = 0; i < m_; ++i)
        a.stored(i, j) = reflects && i > j ? minus_product(zero<V>(), tau, a.stored(i, j)) : zero<V>();
      a.stored(j, j) = V(Reals(1)) - tau;
    }
    a_.store(group_);
  }

  /// Sets `info`, and makes the solutions of the members that failed NaN.
  template <class Outcome>
  BASALT_INLINE void conclude(bool suspect, const Outcome& outcome) const {
    for (Index lane = 0; lane < group_.count; ++lane) {
      Info info = 0;
      if (suspect) [[unlikely]] {
        for (Index j = 0; j < steps_; ++j) info = first_failure(info, outcome(j, lane));
        if (info != 0 && nrhs_ > 0)
          spoil(OperandView<T>(routine_ == Routine::Getri ? call_.a : call_.b, group_.first + lane), m_,
                nrhs_);
      }
      if (call_.info != nullptr) call_.info[group_.first + lane] = info;
    }
  }

  const DenseCall& call_;
  Routine routine_;
  Index m_;
  Index n_;
  Index nrhs_;
  /// Pivots, or reflectors.
  Index steps_;
  LaneMatrix<T> a_;
  LaneMatrix<T> b_;
  LaneMatrix<T> tau_;
  Reals* pivots_;
  Divisor<V>* divisors_;
  LaneGroup group_{};
};

template <class T>
void run(const DenseCall& call, int /*block*/, Index first, Index end, std::byte* scratch) noexcept {
  Groups<T>(call, ScratchLayout<T>(call.problem), reinterpret_cast<PackOf<T>*>(scratch)).run(first, end);
}

}  // namespace

cpu::DenseJob plan_dense_lanes(const Problem& problem, int /*block*/) {
  return with_value(problem.precision, [&]<class T>() {
    return cpu::DenseJob{run<T>, divide_up(problem.count, lanes_of<T>),
                         static_cast<std::size_t>(ScratchLayout<T>(problem).end) * sizeof(PackOf<T>)};
  });
}

}  // namespace BASALT_TARGET
}  // namespace basalt
