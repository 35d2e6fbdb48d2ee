// geqrf of a tall, narrow member, in rounds of two passes over it: one sums the Gram matrix of all but its
// top rows, and one multiplies them by a small triangle. In between, each block works out the same
// reflectors.
#include "gpu/dense/gram_reflectors.hpp"
#include "gpu/warp_product.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
class SpreadQr {
  using Reflectors = GramReflectors<T>;
  using Shared = typename Reflectors::Shared;
  using Real = RealOf<T>;

  static constexpr int entries = spread_width * spread_width;
  static constexpr int warps = Reflectors::threads / warp_size;
  /// Rows that a warp takes at a time. It takes the same ones in every pass.
  static constexpr int run = is_complex<T> ? 16 : 32;
  static constexpr int shared_offset = Block::scratch_bytes(Reflectors::threads);

 public:
  static constexpr int max_threads = Reflectors::threads;
  static constexpr int min_blocks = 1;

  static void start(const Stream& stream, const Grid& /*least*/, const DenseCall& call,
                    const Variant& /*variant*/) {
    static_assert(std::size_t{2} * entries * sizeof(T) <= exchange_bytes_a_block);
    const int blocks = spread_blocks(stream, call.problem.m - spread_width, warps * run);
    launch(stream, {blocks, max_threads, shared_offset + static_cast<int>(sizeof(Shared)), true},
           SpreadQr(call, stream.exchange));
  }

  BASALT_DEVICE void operator()() const {
    Shared& shared = *scratch_at<Shared>(shared_offset);
    BASALT_NO_UNROLL
    for (Index member = 0; member < call_.problem.count; ++member) {
      const OperandView<T> a = stored_a<T>(call_, member);
      const auto store_tau = [&](int j, T tau) {
        if (Thread::block() == 0) call_.tau.at<T>(member)[j] = tau_to_store(call_, tau);
      };
      Reflectors reflectors(shared, a, n_);
      BASALT_NO_UNROLL
      for (int first = 0; first < n_;) {
        reflectors.reset_scales();
        BASALT_NO_UNROLL
        for (bool is_scaled = false;; is_scaled = true) {
          sum_in_block(shared, a, first);
          sum_over_blocks(shared.square);
          if (is_scaled || !reflectors.choose_scales(first)) break;
        }
        const int end = reflectors.reflect(first, store_tau);
        multiply(shared, a, first, end);
        first = end;
      }
      if (Thread::block() == 0) reflectors.store_top(a);
    }
  }

 private:
  SpreadQr(const DenseCall& call, void* exchange)
      : call_(call), sums_(static_cast<T*>(exchange)), n_(static_cast<int>(call.problem.n)) {}

  template <class Function>
  BASALT_DEVICE void for_each_own_run(const Function& function) const {
    BASALT_NO_UNROLL
    for (Index top = spread_width + (Thread::block() * warps + Warp::index()) * run; top < call_.problem.m;
         top += Thread::blocks() * warps * run)
      function(top);
  }

  /// The columns before `first` are finished, and count as zeros.
  [[nodiscard]] BASALT_DEVICE T entry(const Shared& shared, const OperandView<T>& a, int first, Index i,
                                      int j) const {
    return (i < call_.problem.m && first <= j && j < n_ ? a.stored(i, j) : zero<T>()) * shared.scales[j];
  }

  BASALT_DEVICE void sum_in_block(Shared& shared, const OperandView<T>& a, int first) const {
    using Gram = WarpProduct<T, spread_width, spread_width>;
    Gram gram;
    for_each_own_run([&](Index top) {
      BASALT_UNROLL
      for (int down = 0; down < run; down += Gram::depth) {
        const auto in_column = [&](int j) { return entry(shared, a, first, top + down + Gram::term(), j); };
        gram.add([&](int r) { return conjugate_if(true, in_column(Gram::row(r))); },
                 [&](int c) { return in_column(Gram::b_column(c)); });
      }
    });
    const int own_warp = Warp::index();
    BASALT_NO_UNROLL
    for (int warp = 0; warp < warps; ++warp) {
      if (warp == own_warp) {
        for_each_result<Gram>([&](int r, int c) {
          T& sum = shared.square[Gram::column(c)][Gram::row(r)];
          sum = warp == 0 ? gram(r, c) : sum + gram(r, c);
        });
      }
      Block::sync();
    }
  }

  /// Every block gets the same bits.
  BASALT_DEVICE void sum_over_blocks(SmallSquare<T>& square) const {
    const auto blocks = static_cast<int>(Thread::blocks());
    const auto block = static_cast<int>(Thread::block());
    T* const totals = sums_ + blocks * entries;
    for (int e = Thread::rank(); e < entries; e += max_threads)
      sums_[block * entries + e] = square[e / spread_width][e % spread_width];
    Thread::sync_grid();
    constexpr int sharers = 8;
    constexpr int together = max_threads / sharers;
    for (int e = block * together + Thread::rank() / sharers; e < entries; e += blocks * together) {
      T total = zero<T>();
      for (int other = Thread::rank() % sharers; other < blocks; other += sharers)
        total = total + sums_[other * entries + e];
      total = sum_of_lanes<sharers>(total);
      if (Thread::rank() % sharers == 0) totals[e] = total;
    }
    Thread::sync_grid();
    for (int e = Thread::rank(); e < entries; e += max_threads)
      square[e / spread_width][e % spread_width] = totals[e];
    Block::sync();
  }

  /// The columns before `end` become reflectors.
  BASALT_DEVICE void multiply(const Shared& shared, const OperandView<T>& a, int first, int end) const {
    using Product = WarpProduct<T, run, spread_width>;
    for_each_own_run([&](Index top) {
      Product product;
      BASALT_UNROLL
      for (int left = 0; left < spread_width; left += Product::depth) {
        const int k = left + Product::term();
        product.add([&](int r) { return entry(shared, a, first, top + Product::row(r), k); },
                    [&](int c) { return shared.square[Product::b_column(c)][k]; });
      }
      Warp::sync();
      for_each_result<Product>([&](int r, int c) {
        const Index i = top + Product::row(r);
        const int j = Product::column(c);
        if (i < call_.problem.m && first <= j && j < n_)
          a.stored(i, j) = product(r, c) * (j < end ? Real(1) : one_over(shared.scales[j]));
      });
    });
  }

  template <class Product, class Function>
  static BASALT_DEVICE void for_each_result(const Function& function) {
    BASALT_UNROLL
    for (int c = 0; c < Product::columns; ++c) {
      BASALT_UNROLL
      for (int r = 0; r < Product::rows; ++r) function(r, c);
    }
  }

  DenseCall call_;
  /// Each block's Gram matrix, and then their sum.
  T* sums_;
  int n_;
};

}  // namespace

std::optional<DensePlan> plan_spread_qr(const Problem& problem, const Variant& variant) {
  if (!can_spread(problem) || variant.threads != SpreadQr<float>::max_threads) return std::nullopt;
  return with_value(problem.precision,
                    [&]<class T>() { return DensePlan{{1, variant.threads}, SpreadQr<T>::start}; });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
