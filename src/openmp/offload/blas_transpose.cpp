// Transposes through a tile in the team's memory, so that both reads and writes run down columns.
#include "kernels/blas_view.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/launch.hpp"
#include "openmp/offload/tile_grid.hpp"

namespace basalt::openmp {
namespace {

template <class T, bool InPlace>
class Transpose {
  static constexpr int edge = sizeof(T) == 4 ? 64 : 32;

 public:
  /// The extra entry spreads a row over the banks. In place, a tile changes places with its mirror image.
  using Tile = std::array<std::array<T, edge + 1>, edge>;
  using Scratch = std::array<Tile, InPlace ? 2 : 1>;

  explicit Transpose(const BlasCall& call) : call_(call), grid_(call.problem, edge) {}

  [[nodiscard]] Index jobs() const { return grid_.count(); }

  BASALT_INLINE void operator()(Scratch& tiles, Index job) const {
    const TilePlace place = grid_[job];
    if (InPlace && place.top < place.left) return;
    const bool has_mirror = InPlace && place.top != place.left;
    const OperandView<T> a(call_.a, place.member);
    const OperandView<T> c(call_.c, place.member);
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      load(a, place.top, place.left, lane, tiles.front());
      if (has_mirror) load(a, place.left, place.top, lane, tiles.back());
    });
    sync_team();
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      store(tiles.front(), place.top, place.left, lane, c);
      if (has_mirror) store(tiles.back(), place.left, place.top, lane, c);
    });
    sync_team();
  }

 private:
  static constexpr int together = full_team / edge;
  static constexpr int depth = edge / together;

  [[nodiscard]] static BASALT_INLINE int extent(Index size, Index first) {
    return static_cast<int>(std::min<Index>(edge, size - first));
  }

  BASALT_INLINE void load(const OperandView<T>& a, Index top, Index left, int lane, Tile& tile) const {
    const int i = lane / edge;
    const int j = lane % edge;
    const int rows = j < extent(call_.problem.n, left) ? extent(call_.problem.m, top) : 0;
    const T* entry = &a.stored(top + i, left + j);
    std::array<T, depth> values;
    BASALT_UNROLL
    for (int d = 0; d < depth; ++d, entry += together * a.row_step) {
      values[d] = i + d * together < rows ? *entry : zero<T>();
    }
    BASALT_UNROLL
    for (int d = 0; d < depth; ++d) tile[j][i + d * together] = conjugate_if(a.conjugate, values[d]);
  }

  BASALT_INLINE void store(const Tile& tile, Index top, Index left, int lane, const OperandView<T>& c) const {
    const int i = lane % edge;
    const int j = lane / edge;
    const int columns = i < extent(call_.problem.m, top) ? extent(call_.problem.n, left) : 0;
    T* entry = &c.stored(top + i, left + j);
    BASALT_UNROLL
    for (int d = 0; d < depth; ++d, entry += together * c.column_step) {
      if (j + d * together < columns) *entry = tile[j + d * together][i];
    }
  }

  BlasCall call_;
  TileGrid grid_;
};

}  // namespace

void run_blas_transpose(int device, const BlasCall& call) {
  const auto run = [&](const auto& kernel) { launch(device, kernel, kernel.jobs()); };
  with_value(call.problem.precision, [&]<class T>() {
    if (call.problem.routine == Routine::TransposeInPlace) return run(Transpose<T, true>(call));
    run(Transpose<T, false>(call));
  });
}

}  // namespace basalt::openmp
