// getrf of a tall, narrow member. Each block holds a run of rows, and the grid meets once a column.
#include "gpu/dense/spread.hpp"
#include "kernels/dense_view.hpp"
#include "kernels/pivoting.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
class SpreadLu {
  using Search = PivotSearch<T>;
  using Row = std::array<T, spread_width>;

  /// A block's best pivot. It brings its row, so that the winner need not be asked again.
  struct Offer {
    Search search;
    Row row;
  };

  static constexpr int threads_at_most = 512;
  static constexpr int staged_offset = Block::scratch_bytes(threads_at_most) + sizeof(Row);

 public:
  static constexpr int max_threads = threads_at_most;

  static void start(const Stream& stream, const Grid& least, const DenseCall& call,
                    const Variant& /*variant*/) {
    static_assert(4 * sizeof(Offer) <= exchange_bytes_a_block);
    const int blocks = spread_blocks(stream, call.problem.m, least.threads);
    const Index rows_each = std::max<Index>(ceil_div(call.problem.m, blocks), spread_width);
    const Index bytes = staged_offset + (rows_each | 1) * call.problem.n * Index{sizeof(T)};
    const bool is_staged = bytes <= stream.max_scratch_bytes;
    launch(stream,
           {ceil_div(call.problem.m, rows_each), least.threads,
            is_staged ? static_cast<int>(bytes) : staged_offset, true},
           SpreadLu(call, stream.exchange, static_cast<int>(rows_each), is_staged));
  }

  BASALT_DEVICE void operator()() const {
    const int first = static_cast<int>(Thread::block()) * rows_each_;
    const int rows = std::min(rows_each_, static_cast<int>(call_.problem.m) - first);
    BASALT_NO_UNROLL
    for (Index member = 0; member < call_.problem.count; ++member) {
      const OperandView<T> home = stored_a<T>(call_, member).from(first, 0);
      if (is_staged_) {
        const OperandView<T> staged(scratch_at<T>(staged_offset), 1, rows_each_ | 1, false);
        copy_rows(home, staged, rows);
        factor(member, staged, first, rows);
        copy_rows(staged, home, rows);
      } else {
        factor(member, home, first, rows);
      }
      Thread::sync_grid();
    }
  }

 private:
  SpreadLu(const DenseCall& call, void* exchange, int rows_each, bool is_staged)
      : call_(call),
        offers_(static_cast<Offer*>(exchange)),
        n_(static_cast<int>(call.problem.n)),
        rows_each_(rows_each),
        is_staged_(is_staged) {}

  static BASALT_DEVICE Search no_candidate() { return {zero<T>(), std::numeric_limits<int>::max()}; }
  static BASALT_DEVICE Search better(Search a, Search b) { return Search::merge(a, b); }

  /// Eight columns at a time, so that their loads overlap.
  template <class Entry>
  BASALT_DEVICE void set_row(const OperandView<T>& to, int i, int first_column, const Entry& entry) const {
    constexpr int together = 8;
    BASALT_NO_UNROLL
    for (int left = first_column; left < n_; left += together) {
      std::array<T, together> values{};
      BASALT_UNROLL
      for (int c = 0; c < together; ++c) values[c] = entry(std::min(left + c, n_ - 1));
      BASALT_UNROLL
      for (int c = 0; c < together; ++c) {
        if (left + c < n_) to.stored(i, left + c) = values[c];
      }
    }
  }

  BASALT_DEVICE void copy_rows(const OperandView<T>& from, const OperandView<T>& to, int rows) const {
    for (int i = Thread::rank(); i < rows; i += Thread::block_size())
      set_row(to, i, 0, [&](int c) { return from.stored(i, c); });
  }

  /// `own` holds the `rows` rows from `first` on.
  BASALT_DEVICE void factor(Index member, const OperandView<T>& own, int first, int rows) const {
    const int rank = Thread::rank();
    const auto blocks = static_cast<int>(Thread::blocks());
    const auto holds = [&](int row) { return first <= row && row - first < rows; };
    Row& pivot_row = *scratch_at<Row>(Block::scratch_bytes(threads_at_most));
    Info info = 0;
    BASALT_NO_UNROLL
    for (int j = 0; j < n_; ++j) {
      // Two sets take turns, since a block may be a column ahead. The last of a set is the diagonal's row.
      Offer* const offers = offers_ + j % 2 * (blocks + 1);
      Search best = no_candidate();
      for (int i = rank; i < rows; i += Thread::block_size()) {
        if (first + i >= j) best = better(best, Search(own.stored(i, j), first + i));
      }
      best = Block::reduce(best, [](Search a, Search b) { return better(a, b); });
      if (rank == 0) offers[Thread::block()].search = best;
      if (rank < n_) {
        offers[Thread::block()].row[rank] = own.stored(best.row - first, rank);
        if (first == 0) offers[blocks].row[rank] = own.stored(j, rank);
      }
      Thread::sync_grid();

      if (rank < warp_size) {
        best = no_candidate();
        for (int block = rank; block < blocks; block += warp_size) best = better(best, offers[block].search);
        best = Warp::reduce(best, [](Search a, Search b) { return better(a, b); });
        if (rank < n_) {
          const T displaced = offers[blocks].row[rank];
          pivot_row[rank] = offers[best.row / rows_each_].row[rank];
          if (holds(best.row)) own.stored(best.row - first, rank) = displaced;
          if (first == 0) own.stored(j, rank) = pivot_row[rank];
        }
        if (first + rank == 0) call_.pivots.at<Pivot>(member)[j] = best.row + 1;
      }
      Block::sync();

      if (info == 0 && is_zero(pivot_row[j])) info = j + 1;
      const auto divisor = Divisor<T>::of(pivot_row[j]);
      for (int i = rank; i < rows; i += Thread::block_size()) {
        if (first + i <= j) continue;
        const T multiplier = own.stored(i, j) = divisor.divide(own.stored(i, j));
        set_row(own, i, j + 1,
                [&](int c) { return minus_product(own.stored(i, c), multiplier, pivot_row[c]); });
      }
    }
    if (first + rank == 0) call_.info[member] = info;
  }

  DenseCall call_;
  Offer* offers_;
  int n_;
  int rows_each_;
  bool is_staged_;
};

}  // namespace

std::optional<DensePlan> plan_spread_lu(const Problem& problem, const Variant& variant) {
  if (!can_spread(problem)) return std::nullopt;
  return with_value(problem.precision,
                    [&]<class T>() { return DensePlan{{1, variant.threads}, SpreadLu<T>::start}; });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
