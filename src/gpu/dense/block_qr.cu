// geqrf and unmqr with a block a member, a panel of reflectors at a time.
#include "gpu/dense/panel_qr.hpp"
#include "gpu/dense/plans.hpp"
#include "gpu/dense/shared_panel.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T, int Rows>
class BlockQr {
  static constexpr int width = widest_panel<T> / Rows;
  using Panel = RowPanel<T, Rows, width>;
  using Team = BlockRows<T, Rows, width>;
  using Shared = SharedPanel<T, width>;

  struct Layout : PanelLayout<T, Rows, width> {
    using PanelLayout<T, Rows, width>::PanelLayout;
    int gram = this->scratch.template reserve<T>(width * width);
    int taus = this->scratch.template reserve<T>(width);
  };

 public:
  static constexpr int max_threads = Team::max_threads;
  static constexpr int min_blocks = 1;

  static std::optional<Grid> grid(const Problem& problem, const Variant& variant) {
    if (variant.rows != Rows || !Layout::holds(problem.m)) return std::nullopt;
    const Layout layout(problem.m);
    return Grid{problem.count, layout.threads, layout.scratch.bytes()};
  }

  BlockQr(const DenseCall& call, const Variant& /*variant*/)
      : call_(call),
        layout_(call.problem.m),
        m_(static_cast<int>(call.problem.m)),
        n_(static_cast<int>(call.problem.n)) {}

  BASALT_DEVICE void operator()() const {
    const Problem& problem = call_.problem;
    const bool factors = problem.routine == Routine::Geqrf;
    const bool is_reversed = !factors && problem.op == Op::NoTrans;
    const int panels = ceil_div(std::min(m_, n_), width);
    const Shared shared(layout_);
    BASALT_NO_UNROLL
    for (Index member = Thread::block(); member < problem.count; member += Thread::blocks()) {
      BASALT_NO_UNROLL
      for (int turn = 0; turn < panels; ++turn) {
        const int first = (is_reversed ? panels - 1 - turn : turn) * width;
        const int columns = std::min(n_ - first, +width);
        if (factors) {
          factor_panel(shared, member, first, columns);
        } else {
          load_panel(shared, member, first, columns, is_reversed);
        }
        Block::sync();
        const OperandView<T> c(factors ? call_.a : call_.b, member);
        const int left = factors ? first + columns : 0;
        reflect(shared, c.from(first, left), m_ - first, factors ? n_ - left : static_cast<int>(problem.nrhs),
                columns);
      }
    }
  }

 private:
  /// Each leaves the reflectors in the shared panel, and their taus beside it, in the order of their turns.
  BASALT_DEVICE void factor_panel(const Shared& shared, Index member, int first, int columns) const {
    const OperandView<T> rest = stored_a<T>(call_, member).from(first, first);
    const int rows = m_ - first;
    const Team team(*scratch_at<typename Team::Buffers>(layout_.buffers), rows, shared.weights.origin);
    T* const taus = scratch_at<T>(layout_.taus);
    T own_tau = zero<T>();
    Panel panel;
    panel.load(
        rest, [](int r) { return Team::row(r); }, [&](int r) { return Team::row(r) < rows ? columns : 0; });
    factor_qr_panel(team, panel, rows, columns, rest, [&](int k, T tau, const std::array<T, Rows>& v) {
      own_tau = select(Thread::rank() == k, tau, own_tau);
      Panel::for_each_row([&](int r) { shared.panel(Team::row(r), k) = v[r]; });
    });
    if (Thread::rank() < width) taus[Thread::rank()] = conjugate_if(true, own_tau);
    if (Thread::rank() < std::min(rows, columns))
      call_.tau.at<T>(member)[first + Thread::rank()] = tau_to_store(call_, own_tau);
  }

  BASALT_DEVICE void load_panel(const Shared& shared, Index member, int first, int columns,
                                bool is_reversed) const {
    const OperandView<T> rest = OperandView<T>(call_.a, member).from(first, first);
    const auto turn_of = [&](int k) { return is_reversed && k < columns ? columns - 1 - k : k; };
    T* const taus = scratch_at<T>(layout_.taus);
    Panel panel;
    panel.load(
        rest, [](int r) { return Team::row(r); },
        [&](int r) { return Team::row(r) < m_ - first ? std::min(Team::row(r), columns) : 0; });
    for_each_of<Rows, width>([&](int r, int k) {
      const bool is_head = Team::row(r) == k && k < columns;
      shared.panel(Team::row(r), turn_of(k)) =
          select(is_head, T(RealOf<T>(1)), conjugate_if(rest.conjugate, panel.entries[r][k]));
    });
    if (const int k = Thread::rank(); k < width)
      taus[turn_of(k)] = tau_to_apply(call_, load_if(k < columns, call_.tau.at<T>(member) + first + k));
  }

  /// Reflector k subtracts v(k) z(k), where z(k) = tau(k) v(k)^H (C - the earlier ones' v z). So the weights
  /// solve a triangular system with the Gram matrix of the reflectors.
  BASALT_DEVICE void reflect(const Shared& shared, const OperandView<T>& all, int rows, int all_columns,
                             int reflectors) const {
    if (all_columns == 0) return;
    const SharedColumns<T> gram{scratch_at<T>(layout_.gram), width};
    const T* const taus = scratch_at<T>(layout_.taus);
    const auto of_gram = shared.project(shared.panel.view(), rows, width);
    for (int entry = Thread::rank(); entry < width * width; entry += Thread::block_size()) {
      T sum = zero<T>();
      for (int part = 0; part < of_gram.count; ++part)
        sum = sum + shared.weights(entry % width, entry / width + part * of_gram.spacing);
      gram.origin[entry] = sum;
    }
    Block::sync();
    BASALT_NO_UNROLL
    for (int left = 0; left < all_columns; left += shared.capacity) {
      const int columns = std::min(all_columns - left, shared.capacity);
      const OperandView<T> c = all.from(0, left);
      shared.solve(columns, shared.project(c, rows, columns), gram, [&](int k, T x) { return taus[k] * x; });
      shared.subtract(c, 0, rows, columns, reflectors);
    }
  }

  DenseCall call_;
  Layout layout_;
  int m_;
  int n_;
};

}  // namespace

std::optional<DensePlan> plan_block_qr(const Problem& problem, const Variant& variant) {
  // Columns are counted in an int, with room to step past the end.
  if (std::max(problem.n, problem.nrhs) >= Index{1} << 30) return std::nullopt;
  return with_value(problem.precision, [&]<class T>() {
#ifdef BASALT_MINIMAL_KERNELS
    return first_fitting<DenseCall, BlockQr<T, 2>>(problem, variant);
#else
    return first_fitting<DenseCall, BlockQr<T, 1>, BlockQr<T, 2>, BlockQr<T, 4>>(problem, variant);
#endif
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
