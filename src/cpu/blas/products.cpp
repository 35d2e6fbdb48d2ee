// gemm, gemv, ger, symm, hemm, syrk and herk as loops over register tiles. A block of A's rows stays in the
// second-level cache, and a few columns of B in the first.
#include "cpu/blas/blocks.hpp"
#include "cpu/blas/next_member.hpp"
#include "cpu/blas/schedules.hpp"
#include "cpu/blas/tiles.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace {

/// How a member is cut. A task is a strip of columns in a block of rows. C must have contiguous columns, so
/// symm and hemm on the right side get their factors back in the caller's order.
template <class T>
struct Cuts {
  static constexpr Index side = entries_per_pack<T>;
  static constexpr Index strip_columns = 48;

  /// syrk and herk pack B again for each block of rows, so theirs are taller.
  static Index block_packs(const Problem& problem) { return is_rank_k(problem.routine) ? 48 : 24; }

  Cuts(const Problem& problem, int block)
      : swapped(problem.side == Side::Right),
        m(swapped ? problem.n : problem.m),
        n(swapped ? problem.m : problem.n),
        depth(divide_up(problem.k, divide_up(problem.k, block))),
        packs(tile_packs<T>(m)),
        tile_rows(packs * side),
        tile_columns(most_tile_columns<T>(packs)),
        // Short sums leave room for long columns, which memory serves better.
        block_rows(
            std::min(round_up(m, tile_rows),
                     round_up(block_packs(problem) * side * std::max<Index>(256 / depth, 1), tile_rows))),
        row_blocks(divide_up(m, block_rows)),
        strips(divide_up(n, strip_columns)) {}

  [[nodiscard]] Index a_entries() const { return block_rows * depth; }
  /// An odd number of packs spreads B's columns over the cache.
  [[nodiscard]] Index b_ld() const { return (divide_up(depth, side) | 1) * side; }
  [[nodiscard]] Index b_entries() const { return b_ld() * strip_columns; }
  [[nodiscard]] Index scratch_entries() const { return a_entries() + b_entries() + tile_rows * tile_columns; }

  bool swapped;
  Index m;
  Index n;
  Index depth;
  int packs;
  Index tile_rows;
  Index tile_columns;
  Index block_rows;
  Index row_blocks;
  Index strips;
};

template <class T>
class Product {
  static constexpr Index side = entries_per_pack<T>;

 public:
  Product(const BlasCall& call, int block, bool packs_all, std::byte* scratch)
      : call_(call),
        cuts_(call.problem, block),
        a_(cuts_.swapped ? call.b.transposed() : call.a),
        b_(cuts_.swapped ? call.a : call.b),
        c_(cuts_.swapped ? call.c.transposed() : call.c),
        expands_a_(is_mirrored(call.problem.routine) && !cuts_.swapped),
        expands_b_(is_mirrored(call.problem.routine) && cuts_.swapped),
        packs_a_(packs_all || expands_a_ || a_.row_step != 1),
        packs_b_(expands_b_ || (packs_all && b_.row_step != 1)),
        fetches_c_(packs_all),
        is_plain_(!is_rank_k(call.problem.routine) && c_.row_step == 1),
        packed_a_(reinterpret_cast<T*>(scratch)),
        packed_b_(packed_a_ + cuts_.a_entries()),
        products_(packed_b_ + cuts_.b_entries()) {
    // The transpose of a Hermitian matrix is its conjugate.
    if (expands_b_) b_.conjugate = false;
    tile_.a_step = packs_a_ ? cuts_.tile_rows : a_.column_step;
    tile_.b_row_step = packs_b_ ? 1 : b_.row_step;
    tile_.b_column_step = packs_b_ ? cuts_.b_ld() : b_.column_step;
    tile_.c_step = c_.column_step;
    tile_.conjugate_a = a_.conjugate && !packs_a_;
    tile_.conjugate_b = b_.conjugate && !packs_b_;
  }

  void run(Index first, Index end) {
    if (cuts_.row_blocks * cuts_.strips == 1 && cuts_.depth == call_.problem.k && !packs_b_ && is_plain_) {
      run_small(first, end);
      return;
    }
    cpu::for_each_span(first, end, cuts_.strips, [&](Index group, Index from, Index to) {
      const Index member = cuts_.row_blocks == 1 ? group : group / cuts_.row_blocks;
      const Index top = (group - member * cuts_.row_blocks) * cuts_.block_rows;
      if (top == 0 || tile_.fetches[0].next == nullptr) begin_fetching(member + 1);
      multiply(member, {top, std::min(top + cuts_.block_rows, cuts_.m), from * cuts_.strip_columns,
                        std::min(to * cuts_.strip_columns, cuts_.n)});
    });
  }

 private:
  BASALT_INLINE void begin_fetching(Index member) {
    BASALT_UNROLL
    for (std::size_t i = 0; i < next_.size(); ++i)
      tile_.fetches[i] = next_[i].of(std::min(member, call_.problem.count - 1));
  }

  /// Returns false if alpha is 0, in which case the block is done.
  BASALT_INLINE bool take_scalars(Index member, const Block& block) {
    tile_.alpha = scalar_of<T>(call_.alpha, member);
    tile_.beta = scalar_of<T>(call_.beta, member);
    if (!is_zero(tile_.alpha)) return true;
    update_block<T>(call_.problem, {c_, member}, block, nullptr, 0, tile_.beta);
    return false;
  }

  /// Members of one block, for which the loops of `multiply` would cost as much as the tiles.
  void run_small(Index first, Index end) {
    const Block whole{0, cuts_.m, 0, cuts_.n};
    // The next member alone would not cover the latency of memory.
    const Index lead = divide_up<Index>(4096 / sizeof(T), (cuts_.m + cuts_.n) * cuts_.depth);
    tile_.depth = cuts_.depth;
    for (Index member = first; member < end; ++member) {
      if (!take_scalars(member, whole)) continue;
      begin_fetching(member + lead);
      multiply_strip<true>(a_block(member, whole, 0), b_.members.at<T>(member), {c_, member}, whole);
    }
  }

  void multiply(Index member, Block block) {
    const Problem& problem = call_.problem;
    if (is_rank_k(problem.routine)) {
      if (problem.uplo == Uplo::Lower) block.right = std::min(block.right, block.bottom);
      if (problem.uplo == Uplo::Upper) {
        // Strips keep their places, so that the bits do not depend on where a thread's share begins.
        block.left = std::max(block.left, block.top / cuts_.strip_columns * cuts_.strip_columns);
      }
    }
    if (block.left >= block.right || !take_scalars(member, block)) return;
    const OperandView<T> c(c_, member);
    for (Index term = 0; term < problem.k; term += cuts_.depth) {
      tile_.depth = std::min(cuts_.depth, problem.k - term);
      const T* a = a_block(member, block, term);
      for (Index left = block.left; left < block.right; left += cuts_.strip_columns) {
        const Block strip{block.top, block.bottom, left, std::min(left + cuts_.strip_columns, block.right)};
        const T* b = b_strip(member, strip, term);
        is_plain_ ? multiply_strip<true>(a, b, c, strip) : multiply_strip<false>(a, b, c, strip);
      }
      tile_.beta = T(1);
    }
  }

  /// Packed, the rows of each tile lie together.
  [[nodiscard]] BASALT_INLINE const T* a_block(Index member, const Block& block, Index term) const {
    const OperandView<T> a(a_, member);
    if (!packs_a_) return &a.stored(block.top, term);
    // Either way, A is read along memory, while the lines that come next are fetched.
    const bool by_columns = a.row_step == 1 && !expands_a_;
    const Index at_once = by_columns ? 8 : tile_.depth;
    const Index ahead = by_columns ? at_once * a.column_step : cuts_.tile_rows * a.row_step;
    for (Index done = 0; done < tile_.depth; done += at_once) {
      const Index end = term + std::min(done + at_once, tile_.depth);
      for (Index top = block.top; top < block.bottom; top += cuts_.tile_rows) {
        pack(a, expands_a_, {top, std::min(top + cuts_.tile_rows, block.bottom), term + done, end},
             packed_a_ + (top - block.top) * tile_.depth + done * cuts_.tile_rows, cuts_.tile_rows, ahead);
      }
    }
    return packed_a_;
  }

  [[nodiscard]] BASALT_INLINE const T* b_strip(Index member, const Block& strip, Index term) const {
    const OperandView<T> b(b_, member);
    if (!packs_b_) return &b.stored(term, strip.left);
    pack(b, expands_b_, {term, term + tile_.depth, strip.left, strip.right}, packed_b_, cuts_.b_ld(),
         cuts_.strip_columns * b.column_step);
    return packed_b_;
  }

  BASALT_INLINE void pack(const OperandView<T>& from, bool expands, const Block& block, T* to, Index ld,
                          Index ahead) const {
    if (expands) {
      expand_block(call_.problem, from, block, to, ld);
    } else {
      move_block(from.from(block.top, block.left), column_major(to, ld), block.rows(), block.columns(),
                 ahead);
    }
  }

  /// A last tile of one pack would be slow, so it takes another from the one before, where A allows.
  [[nodiscard]] BASALT_INLINE Index tile_height(Index rows_left) const {
    if (rows_left <= cuts_.tile_rows) return rows_left;
    return rows_left <= cuts_.tile_rows + side && cuts_.packs > 2 && !packs_a_ ? cuts_.tile_rows - side
                                                                               : cuts_.tile_rows;
  }

  template <bool Plain>
  BASALT_INLINE void multiply_strip(const T* a, const T* b, const OperandView<T>& c, const Block& strip) {
    const Index a_entries_per_row = packs_a_ ? tile_.depth : 1;
    for (Index left = strip.left; left < strip.right; left += cuts_.tile_columns) {
      const Index right = std::min(left + cuts_.tile_columns, strip.right);
      const T* columns = b + (left - strip.left) * tile_.b_column_step;
      const T* rows = a;
      for (Index top = strip.top, height = 0; top < strip.bottom;
           top += height, rows += height * a_entries_per_row) {
        height = tile_height(strip.bottom - top);
        const Block block{top, top + height, left, right};
        if constexpr (Plain) {
          multiply_in_place(rows, columns, &c.stored(top, left), block);
        } else {
          multiply_part(rows, columns, c, block);
        }
      }
    }
  }

  BASALT_INLINE void multiply_in_place(const T* a, const T* b, T* c, const Block& block) {
    if (fetches_c_) {
      for (Index j = 0; j < block.columns(); ++j)
        prefetch(c + j * tile_.c_step, block.rows() * Index{sizeof(T)});
    }
    const auto before_last = static_cast<std::size_t>(block.rows() - 1);
    tile_.last_rows = static_cast<int>(before_last % side + 1);
    tile_kernel<T>(static_cast<Index>(before_last / side + 1), block.columns())(tile_, a, b, c);
  }

  /// A tile that may cross the diagonal of a triangular C, or whose column is not contiguous.
  void multiply_part(const T* a, const T* b, const OperandView<T>& c, Block block) {
    const Problem& problem = call_.problem;
    if (is_rank_k(problem.routine)) {
      const bool lower = problem.uplo == Uplo::Lower;
      const Index skipped = lower ? std::max<Index>(block.left - block.top, 0) / side * side : 0;
      a += skipped;
      block.top += skipped;
      if (!lower) block.bottom = std::min(block.bottom, block.right);
      if (block.top >= block.bottom) return;
      if (lower ? block.top >= block.right : block.bottom <= block.left) {
        multiply_in_place(a, b, &c.stored(block.top, block.left), block);
        return;
      }
    }
    const T beta = std::exchange(tile_.beta, zero<T>());
    tile_.c_step = cuts_.tile_rows;
    multiply_in_place(a, b, products_, block);
    tile_.beta = beta;
    tile_.c_step = c.column_step;
    update_block<T>(problem, c, block, products_, cuts_.tile_rows, beta);
  }

  [[nodiscard]] std::array<NextMember<T>, 3> next_operands() const {
    const Index k = call_.problem.k;
    const Index terms = divide_up(cuts_.m, cuts_.tile_rows) * divide_up(cuts_.n, cuts_.tile_columns) * k /
                        (is_rank_k(call_.problem.routine) ? 2 : 1);
    return {{{a_, cuts_.m, k, terms}, {b_, k, cuts_.n, terms}, {c_, cuts_.m, cuts_.n, terms}}};
  }

  const BlasCall& call_;
  Cuts<T> cuts_;
  Operand a_;
  Operand b_;
  Operand c_;
  bool expands_a_;
  bool expands_b_;
  bool packs_a_;
  bool packs_b_;
  bool fetches_c_;
  bool is_plain_;
  T* packed_a_;
  T* packed_b_;
  T* products_;
  Tile<T> tile_;
  std::array<NextMember<T>, 3> next_ = next_operands();
};

template <class T, bool PacksAll>
void run(const BlasCall& call, int block, Index first, Index end, std::byte* scratch) noexcept {
  Product<T>(call, block, PacksAll, scratch).run(first, end);
}

template <bool PacksAll>
cpu::BlasJob plan(const Problem& problem, int block) {
  return with_value(problem.precision, [&]<class T>() {
    const Cuts<T> cuts(problem, block);
    return cpu::BlasJob{run<T, PacksAll>, problem.count * cuts.row_blocks * cuts.strips,
                        cuts.scratch_entries() * sizeof(T)};
  });
}

}  // namespace

cpu::BlasJob plan_direct(const Problem& problem, int block) { return plan<false>(problem, block); }
cpu::BlasJob plan_packed(const Problem& problem, int block) { return plan<true>(problem, block); }

}  // namespace BASALT_TARGET
}  // namespace basalt
