// Sizes on both sides of the kernels' classes. Counts, scalars and places in memory are drawn from the seed.
#include "blas/fixture.hpp"

namespace basalt::test {
namespace {

constexpr auto edges = std::to_array<Index>(
    {1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 15, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 128, 130});

class ShapeTest : public BlasTest {
 protected:
  void check_drawn(const Options& options, const Sizes& sizes) {
    if (takes_turn(options, sizes)) check(random_job(options, sizes));
  }

  /// `draws` ragged shapes, among others.
  void sweep(Routine routine, int draws, std::initializer_list<Sizes> lopsided) {
    const std::vector<Options> options = all_options(routine, precision());
    for (const Options& each : options) {
      for (const Sizes& sizes : {Sizes{2, 3, 4}, {4, 4, 4}, {7, 5, 6}, {19, 35, 21}, {66, 40, 9}})
        check_drawn(each, sizes);
    }
    for (const Index n : edges) {
      for (int repeat = 0; repeat < (n <= 33 ? 4 : 1); ++repeat)
        check_drawn(random().pick(options), {n, n, n});
    }
    for (int draw = 0; draw < draws; ++draw) {
      check_drawn(random().pick(options), {random().pick(edges), random().pick(edges), random().pick(edges)});
    }
    for (const Sizes& sizes : lopsided) {
      for (int repeat = 0; repeat < 2; ++repeat) check_drawn(random().pick(options), sizes);
    }
  }
};

BASALT_SUITE(BlasShapes, ShapeTest, "");

TEST_P(BlasShapes, Gemm) {
  sweep(Routine::Gemm, 60,
        {{700, 5, 7}, {5, 700, 7}, {6, 7, 700}, {1, 1, 1000}, {140, 270, 9}, {8, 200, 200}, {70, 67, 530}});
}

TEST_P(BlasShapes, Gemv) {
  sweep(Routine::Gemv, 150,
        {{2100, 1}, {1, 2100}, {1100, 7}, {7, 1100}, {384, 32}, {260, 301}, {4200, 19}, {19, 4200}});
}

TEST_P(BlasShapes, Ger) {
  for (const Routine routine : {Routine::Geru, Routine::Gerc})
    sweep(routine, 40, {{2100, 3}, {3, 2100}, {260, 301}});
}

TEST_P(BlasShapes, Symm) {
  for (const Routine routine : {Routine::Symm, Routine::Hemm}) sweep(routine, 15, {{270, 5}, {5, 270}});
}

TEST_P(BlasShapes, Syrk) {
  for (const Routine routine : {Routine::Syrk, Routine::Herk})
    sweep(routine, 15, {{0, 270, 5}, {0, 5, 700}, {0, 40, 300}});
}

TEST_P(BlasShapes, Trmm) { sweep(Routine::Trmm, 30, {{270, 5}, {5, 270}, {300, 1}, {1, 300}}); }

TEST_P(BlasShapes, Trsm) { sweep(Routine::Trsm, 30, {{270, 5}, {5, 270}, {300, 1}, {1, 300}}); }

TEST_P(BlasShapes, Copy) {
  sweep(Routine::Copy, 60, {{0, 255}, {0, 1024}, {0, 1025}, {0, 4099}, {0, 40'001}});
}

TEST_P(BlasShapes, Transpose) {
  sweep(Routine::Transpose, 80, {{2100, 3}, {3, 2100}, {260, 301}, {512, 128}});
}

TEST_P(BlasShapes, TransposeInPlace) { sweep(Routine::TransposeInPlace, 30, {{0, 256}, {0, 301}}); }

}  // namespace
}  // namespace basalt::test
