// The matrix-matrix routines, all from products of tiles.
#include "kernels/blas_general.hpp"
#include "openmp/offload/kernels.hpp"
#include "openmp/offload/tile_product.hpp"

namespace basalt::openmp {
namespace {

/// gemm, symm, hemm, syrk and herk: a team a tile of C.
template <class T, int Edge>
struct Product {
  using Scratch = typename TileProduct<T, Edge>::Scratch;
  BlasCall call;
  TileGrid grid{call.problem, Edge};

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const {
    const Problem& problem = call.problem;
    const TilePlace place = grid[job];
    if (is_rank_k(problem.routine) && !in_triangle(problem.uplo, place.top, place.left)) return;
    const T alpha = scalar_of<T>(call.alpha, place.member);
    TileProduct<T, Edge> product(call, place);
    if (!is_zero(alpha)) product.add(scratch, 0, problem.k);
    product.update(alpha, scalar_of<T>(call.beta, place.member));
  }
};

/// trmm and trsm: a team a column of tiles, in the order that leaves each tile its inputs.
template <class T>
struct Triangular {
  static constexpr int edge = 32;
  using Scratch = typename TileProduct<T, edge>::Scratch;
  BlasCall call;
  TileGrid grid{{.m = 1, .n = call.problem.n, .count = call.problem.count}, edge};

  BASALT_INLINE void operator()(Scratch& scratch, Index job) const {
    const Problem& problem = call.problem;
    const bool lower = problem.uplo == Uplo::Lower;
    const bool solves = problem.routine == Routine::Trsm;
    const Index tiles = ceil_div(problem.m, edge);
    TilePlace place = grid[job];
    const T alpha = scalar_of<T>(call.alpha, place.member);
    const T one(1);
    for (Index step = 0; step < tiles; ++step) {
      place.top = (lower == solves ? step : tiles - 1 - step) * edge;
      TileProduct<T, edge> others(call, place);
      if (is_zero(alpha)) {
        others.update(alpha, alpha);
        continue;
      }
      others.add(scratch, lower ? 0 : place.top + edge, lower ? place.top : problem.m);
      if (solves) others.update(T(-1), alpha);
      sync_team();
      apply_diagonal_tile(place, solves ? one : alpha);
      sync_team();
      if (!solves) others.update(alpha, one);
    }
  }

  BASALT_INLINE void apply_diagonal_tile(const TilePlace& place, T alpha) const {
    Problem tile = call.problem;
    tile.m = std::min<Index>(edge, tile.m - place.top);
    OperandView<T> a(call.a, place.member);
    OperandView<T> c(call.c, place.member);
    a.origin = &a.stored(place.top, place.top);
    c.origin = &c.stored(place.top, 0);
    for_each_lane([&](int lane) BASALT_INLINE_LAMBDA {
      if (lane < edge && place.left + lane < tile.n) triangular_column(tile, a, c, alpha, place.left + lane);
    });
  }
};

}  // namespace

void run_blas_tiles(int device, const BlasCall& call, const Variant& variant) {
  const auto run = [&](const auto& kernel) { launch(device, kernel, kernel.grid.count()); };
  with_value(call.problem.precision, [&]<class T>() {
    if (is_triangular(call.problem.routine)) return run(Triangular<T>{call});
    if (variant.block == 32) return run(Product<T, 32>{call});
    run(Product<T, 64>{call});
  });
}

}  // namespace basalt::openmp
