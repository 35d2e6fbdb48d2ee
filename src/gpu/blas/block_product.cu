#include "gpu/blas/jobs.hpp"
#include "gpu/blas/plans.hpp"
#include "gpu/blas/warp_tile.hpp"

namespace basalt {
inline namespace BASALT_TARGET {
namespace gpu {
namespace {

/// Two by two warp tiles. While they multiply one stage of the factors, the next are on their way.
template <class T, Family Served, int Rows, int Columns>
class BlockProduct {
 public:
  static constexpr int max_threads = 4 * warp_size;
  static constexpr int min_blocks = resident_blocks<T>(Rows / 2, Columns / 2);

  static std::optional<Grid> grid(const Problem& problem, const Variant& /*variant*/) {
    const auto used = static_cast<int>(std::min<Index>(stages, ceil_div(problem.k, stage_terms)));
    return jobs(problem).grid(1, max_threads, used * stage_entries * int{sizeof(T)});
  }

  BlockProduct(const BlasCall& call, const Variant& /*variant*/) : call_(call), jobs_(jobs(call.problem)) {}

  BASALT_DEVICE void operator()() const {
    jobs_.for_each(0, 1, [&](const Job& job) {
      const Corner corner{job.down * Rows, job.across * Columns};
      if (!is_tile_written(call_.problem, corner.top, corner.left, Rows, Columns)) return;
      const Member product(call_, job.member);
      const int warp = Warp::index();
      const Corner within{warp % 2 * (Rows / 2), warp / 2 * (Columns / 2)};
      Tile tile(product, corner.top + within.top, corner.left + within.left);
      T* const ring = scratch_at<T>(0);
      BASALT_NO_UNROLL
      for (int stage = 0; stage < stages - 1; ++stage)
        fetch_stage(product, corner, stage * stage_terms, ring + stage * stage_entries);
      tile.update([&] { add_terms(product, corner, within, ring, tile); });
      if constexpr (!starts_every_block) Block::sync();
    });
  }

 private:
  using Member = Product<T, Served>;
  using Tile = WarpTile<T, Served, Rows / 2, Columns / 2>;
  using Sums = typename Tile::Sums;

  struct Corner {
    int top;
    int left;
  };

  static constexpr int stages = Rows * Columns <= 32 * 32 ? 4 : 3;
  static constexpr int stage_terms = sizeof(T) == 16 ? 8 : 16;
  /// A stage holds, term by term, a column of A and a row of B. With this padding, and with each lane
  /// taking neighbouring terms, neither the copies along rows or columns nor the reads meet in a bank.
  static constexpr int pitch = Rows + Columns + (sizeof(T) == 4 ? 2 : 1);
  static constexpr int stage_entries = stage_terms * pitch;

  static Jobs jobs(const Problem& problem) {
    return {ceil_div(problem.m, Rows), ceil_div(problem.n, Columns), problem.count};
  }

  static BASALT_DEVICE void add_terms(const Member& product, Corner corner, Corner within, T* ring,
                                      Tile& tile) {
    const bool multiplies = is_tile_written(product.problem, corner.top + within.top,
                                            corner.left + within.left, Rows / 2, Columns / 2);
    int ready = 0;
    int vacant = stages - 1;
    BASALT_NO_UNROLL
    for (int first = 0; first < product.terms(); first += stage_terms) {
      Thread::wait_copies<stages - 2>();
      Block::sync();
      fetch_stage(product, corner, first + (stages - 1) * stage_terms, ring + vacant * stage_entries);
      if (multiplies) multiply(product, ring + ready * stage_entries, first, within, tile);
      vacant = ready;
      ready = ready + 1 == stages ? 0 : ready + 1;
    }
  }

  static BASALT_DEVICE void fetch_stage(const Member& product, Corner corner, int first, T* stage) {
    if (first < product.terms()) {
      fetch<Rows, Member::has_one_triangle>(product, product.a, corner.top, product.m(), first, stage);
      fetch<Columns, false>(product, product.b_transposed, corner.left, product.n(), first, stage + Rows);
    }
    Thread::commit_copies();
  }

  /// Copies `Count` rows of a factor that has `end` rows. Neighbouring threads follow its layout.
  template <int Count, bool HasOneTriangle>
  static BASALT_DEVICE void fetch(const Member& product, const OperandView<T>& factor, int top, int end,
                                  int first, T* staged) {
    const Uplo uplo = product.problem.uplo;
    const bool is_mostly_mirrored = HasOneTriangle && !in_triangle(uplo, top + Count / 2, first);
    const bool along_terms = (factor.row_step != 1) != is_mostly_mirrored;
    const auto rank = static_cast<unsigned>(Thread::rank());
    const auto row = static_cast<int>(along_terms ? rank / stage_terms : rank % Count);
    const auto term = static_cast<int>(along_terms ? rank % stage_terms : rank / Count);
    const Lines rows{top + row, along_terms ? max_threads / stage_terms : 0, end};
    const Lines terms{first + term, along_terms ? 0 : max_threads / Count, product.terms()};
    const Index step = rows.spacing * factor.row_step + terms.spacing * factor.column_step;
    const T* from = &factor.stored(rows.first, terms.first);
    T* to = staged + term * pitch + row;
    BASALT_UNROLL
    for (int copy = 0; copy < Count * stage_terms / max_threads; ++copy) {
      const bool is_mirrored = HasOneTriangle && !in_triangle(uplo, rows[copy], terms[copy]);
      Thread::copy_async(to, is_mirrored ? &factor.stored(terms[copy], rows[copy]) : from,
                         rows.has(copy) && terms.has(copy));
      from += step;
      to += terms.spacing * pitch + rows.spacing;
    }
  }

  static BASALT_DEVICE void multiply(const Member& product, const T* stage, int first, Corner within,
                                     Tile& tile) {
    constexpr int steps = stage_terms / Sums::depth;
    const int own = Sums::term() * steps;
    const T* a = stage + own * pitch + within.top + Sums::row(0);
    const T* b = stage + own * pitch + Rows + within.left + Sums::b_column(0);
    BASALT_UNROLL
    for (int step = 0; step < steps; ++step) {
      const auto from_a = [&](int r) {
        const T given = conjugate_if(product.a.conjugate, a[step * pitch + r * Sums::row_spacing]);
        if constexpr (!Member::has_one_triangle) return given;
        return meaning_in_a(product.problem, given, tile.rows()[r], first + own + step);
      };
      const auto from_b = [&](int c) {
        return conjugate_if(product.b_transposed.conjugate, b[step * pitch + c * Sums::b_column_spacing]);
      };
      tile.sums().add(from_a, from_b);
    }
  }

  BlasCall call_;
  Jobs jobs_;
};

template <class T, int Rows, int Columns>
std::optional<BlasPlan> plan(const Problem& problem, const Variant& variant) {
  return is_mirrored(problem.routine)
             ? plan_kernel<BlockProduct<T, Family::Mirrored, Rows, Columns>>(problem, variant)
             : plan_kernel<BlockProduct<T, Family::Plain, Rows, Columns>>(problem, variant);
}

}  // namespace

std::optional<BlasPlan> plan_block_product(const Problem& problem, const Variant& variant) {
  return with_value(problem.precision, [&]<class T>() -> std::optional<BlasPlan> {
    if (variant.block == 32)
      return variant.rows == 32 ? plan<T, 32, 32>(problem, variant) : plan<T, 64, 32>(problem, variant);
    if constexpr (is_complex<T>) {
      return std::nullopt;
    } else {
      return variant.rows == 32 ? plan<T, 32, 64>(problem, variant) : plan<T, 64, 64>(problem, variant);
    }
  });
}

}  // namespace gpu
}  // namespace BASALT_TARGET
}  // namespace basalt
