// getrf of a tall, narrow member. Each block holds a run of rows, and the grid meets once a column.
#include "gpu/dense/spread.hpp"
#include "gpu/lane_pivot.hpp"
#include "kernels/dense_view.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

template <class T>
class SpreadLu {
  using Row = std::array<T, spread_width>;

  /// A block's best pivot. It brings its row, so that the winner need not be asked again.
  struct Offer {
    Candidate<T> best;
    Row row;
  };

  static constexpr int threads_at_most = 512;

  struct Shared {
    std::array<Candidate<T>, threads_at_most / warp_size> of_warps;
    Row pivot_row;
  };

  static constexpr int staged_offset = round_up(sizeof(Shared), 16);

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

  /// `later` has the higher row.
  static BASALT_DEVICE Candidate<T> better(Candidate<T> earlier, Candidate<T> later) {
    const bool leads =
        later.exists && (!earlier.exists || PivotSearch<T>(earlier.value, 0).offer(later.value, 0));
    return {select(leads, later.value, earlier.value), select(leads, later.order, earlier.order),
            earlier.exists || later.exists};
  }

  static BASALT_DEVICE Candidate<T> best_in_warp(Candidate<T> own) {
    const int lane = choose_lane(own);
    return {Warp::shuffle(own.value, lane), Warp::shuffle(own.order, lane), Thread::ballot(own.exists) != 0};
  }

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

  /// `own` holds the `rows` rows from `first` on. The first warp does the talking.
  BASALT_DEVICE void factor(Index member, const OperandView<T>& own, int first, int rows) const {
    const int rank = Thread::rank();
    const int warp = Warp::index();
    const auto blocks = static_cast<int>(Thread::blocks());
    Shared& shared = *scratch_at<Shared>(0);
    Info info = 0;
    BASALT_NO_UNROLL
    for (int j = 0; j < n_; ++j) {
      // Two sets take turns, since a block may be a column ahead. The last of a set is the diagonal's row.
      Offer* const offers = offers_ + j % 2 * (blocks + 1);
      Candidate<T> best{};
      for (int i = rank; i < rows; i += Thread::block_size())
        best = better(best, {own.stored(i, j), first + i, first + i >= j});
      best = best_in_warp(best);
      if (Warp::rank() == 0) shared.of_warps[warp] = best;
      Block::sync();
      if (warp == 0) {
        best = best_in_warp(rank < Thread::block_size() / warp_size ? shared.of_warps[rank] : Candidate<T>{});
        if (rank == 0) offers[Thread::block()].best = best;
        if (rank < n_) offers[Thread::block()].row[rank] = own.stored(best.order - first, rank);
        if (rank < n_ && first == 0) offers[blocks].row[rank] = own.stored(j, rank);
      }
      Thread::sync_grid();
      if (warp == 0) {
        const int row = take_pivot_row(shared.pivot_row, offers, own, j, first, rows);
        if (first + rank == 0) call_.pivots.at<Pivot>(member)[j] = row + 1;
      }
      Block::sync();

      if (info == 0 && is_zero(shared.pivot_row[j])) info = j + 1;
      const auto divisor = Divisor<T>::of(shared.pivot_row[j]);
      for (int i = rank; i < rows; i += Thread::block_size()) {
        if (first + i <= j) continue;
        const T multiplier = own.stored(i, j) = divisor.divide(own.stored(i, j));
        set_row(own, i, j + 1,
                [&](int c) { return minus_product(own.stored(i, c), multiplier, shared.pivot_row[c]); });
      }
    }
    if (first + rank == 0) call_.info[member] = info;
  }

  /// Picks among the offers, makes this block's part of the swap, and returns the pivot's row.
  BASALT_DEVICE int take_pivot_row(Row& pivot_row, const Offer* offers, const OperandView<T>& own, int j,
                                   int first, int rows) const {
    constexpr int together = 4;
    const int lane = Warp::rank();
    const auto blocks = static_cast<int>(Thread::blocks());
    const T displaced = offers[blocks].row[std::min(lane, n_ - 1)];
    Candidate<T> best{};
    for (int block = lane; block < blocks; block += together * warp_size) {
      std::array<Candidate<T>, together> fetched{};
      BASALT_UNROLL
      for (int k = 0; k < together; ++k)
        fetched[k] = offers[std::min(block + k * warp_size, blocks - 1)].best;
      BASALT_UNROLL
      for (int k = 0; k < together; ++k) {
        if (block + k * warp_size < blocks) best = better(best, fetched[k]);
      }
    }
    const int row = best_in_warp(best).order;
    if (lane < n_) {
      const T entry = pivot_row[lane] = offers[row / rows_each_].row[lane];
      if (first <= row && row - first < rows) own.stored(row - first, lane) = displaced;
      if (first == 0) own.stored(j, lane) = entry;
    }
    return row;
  }

  DenseCall call_;
  Offer* offers_;
  int n_;
  int rows_each_;
  bool is_staged_;
};

}  // namespace

std::optional<DensePlan> plan_spread_lu(const Problem& problem, const Variant& variant) {
  // A tie is settled by an int that holds a row and a lane.
  if (!can_spread(problem) || problem.m >= std::numeric_limits<int>::max() / warp_size) return std::nullopt;
  return with_value(problem.precision,
                    [&]<class T>() { return DensePlan{{1, variant.threads}, SpreadLu<T>::start}; });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
