// Random matrices, with sizes on both sides of the edges between size classes.
#include "band/fixture.hpp"

namespace basalt::test {
namespace {

constexpr std::array<Index, 20> widths{0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 13, 16, 17, 24, 25, 31, 32, 33, 40, 64};
constexpr std::array<Index, 11> counts{1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 33};
constexpr std::array<Index, 8> rhs_counts{1, 1, 1, 1, 2, 2, 5, 10};

class ShapeTest : public BandTest {
 protected:
  /// Draws the other sizes. Large members come in short batches.
  Case case_for(const Shape& shape) {
    constexpr Index most_entries = 20'000;
    const Index entries = band_rows(shape.kl, shape.ku) * shape.n;
    return {shape, random().pick(rhs_counts), std::min(random().pick(counts), 2 + most_entries / entries),
            random().pick(placements)};
  }

  /// Long enough for the band to reach its full width and slide.
  Case case_for(Index kl, Index ku) { return case_for(square(kl + ku + random().integer(2, 20), kl, ku)); }

  void check_all_calls(const std::vector<Case>& cases) {
    for (const Case& sizes : affordable(cases)) {
      for (const Call call : band_calls) {
        // One of the two transposed solves is enough: they differ by a sign.
        if (call.op != (sizes.shape.n % 2 == 0 ? Op::Trans : Op::ConjTrans)) check_random(call, sizes);
      }
    }
  }
};

BASALT_SUITE(BandShapes, ShapeTest, "");

TEST_P(BandShapes, NarrowBands) {
  std::vector<Case> cases;
  for (Index kl = 0; kl <= 5; ++kl) {
    for (Index ku = 0; ku <= 6; ++ku) cases.push_back(case_for(square(random().integer(12, 50), kl, ku)));
  }
  check_all_calls(cases);
}

TEST_P(BandShapes, WideBands) {
  std::vector<Case> cases;
  for (const Index width : std::span(widths).subspan(6)) {
    cases.push_back(case_for(width, width));
    cases.push_back(case_for(width, random().pick(widths)));
    cases.push_back(case_for(random().pick(widths), width));
  }
  for (const Index other : {0, 1, 65}) {
    cases.push_back(case_for(65, other));
    cases.push_back(case_for(other, 65));
  }
  check_all_calls(cases);
}

TEST_P(BandShapes, VeryWideBands) {
  std::vector<Case> cases;
  for (const auto& [kl, ku] : {std::pair{64, 127}, {97, 3}, {5, 200}, {128, 129}, {230, 60}, {257, 260}})
    cases.push_back(case_for(square(kl + ku + random().integer(2, 80), kl, ku)));
  check_all_calls(cases);
}

TEST_P(BandShapes, RowsOfUAroundMultiplesOf32) {
  std::vector<Case> cases;
  for (const Index edge : {32, 64, 96, 128}) {
    for (Index reach = edge - 2; reach <= edge + 1; ++reach) {
      const Index kl = random().pick(std::array<Index, 5>{3, 8, 16, 30, reach / 2});
      cases.push_back(case_for(kl, reach - kl));
    }
  }
  check_all_calls(cases);
}

TEST_P(BandShapes, Orders) {
  std::vector<Case> cases;
  for (const Index n :
       {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 23, 24, 25, 31, 32, 33, 63, 64, 65, 128, 257, 300}) {
    cases.push_back(case_for(square(n, random().integer(1, 3), random().integer(1, 3))));
    cases.push_back(case_for(square(n, random().integer(4, 33), random().integer(4, 33))));
  }
  check_all_calls(cases);
}

TEST_P(BandShapes, BandsWiderThanTheMatrix) {
  std::vector<Case> cases;
  for (const Index n : {1, 2, 5, 12, 33}) {
    for (const Shape& shape :
         {square(n, n - 1, n - 1), square(n, n, 1), square(n, 1, n + 2), square(n, 70, 90)}) {
      cases.push_back(case_for(shape));
    }
  }
  check_all_calls(cases);
}

TEST_P(BandShapes, Counts) {
  for (const Index count : {1, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65, 130}) {
    if (is_emulated() && count != 9 && count != 33 && count != 65) continue;
    for (const Call call : {Call{Routine::Gbsv}, Call{Routine::Gbtrs, Op::ConjTrans}}) {
      const Shape shape = is_emulated() ? square(3, 1, 1) : random().pick(typical_shapes());
      check_random(call, {shape, 1, count, random().pick(placements)});
    }
  }
}

TEST_P(BandShapes, RightHandSides) {
  std::vector<Case> cases;
  for (const Shape& shape : typical_shapes()) {
    for (const Index nrhs : {0, 2, 5, 10, 33}) cases.push_back({shape, nrhs, 3, random().pick(placements)});
  }
  check_all_calls(cases);
}

TEST_P(BandShapes, Placements) {
  std::vector<Case> cases;
  for (const Shape& shape : typical_shapes()) {
    for (const Placement& placement : placements) cases.push_back({shape, 2, 9, placement});
  }
  check_all_calls(cases);
}

TEST_P(BandShapes, Increments) {
  std::vector<Shape> shapes = typical_shapes();
  shapes.insert(shapes.end(),
                {square(1, 1, 1), square(2, 2, 2), square(9, 0, 1), square(23, 2, 1), square(30, 2, 2)});
  for (const Shape& shape : shapes) {
    for (const Placement& placement : placements_with_increments) {
      const Index count = is_emulated() ? 3 : random().pick(std::array<Index, 3>{2, 9, 70});
      for (const Call call : band_calls) check_random(call, {shape, 1, count, placement});
    }
  }
  for (const Shape& shape : {Shape{9, 14, 2, 1}, Shape{14, 9, 1, 2}})
    check_random({Routine::Gbtrf}, {shape, 1, 5, placements_with_increments.front()});
}

TEST_P(BandShapes, OneFactorisationServesManyMembers) {
  for (const Shape& shape : typical_shapes()) {
    for (const Layout layout : {Layout::Strided, Layout::Pointers}) {
      const Call call{Routine::Gbtrs, random().pick(std::array{Op::NoTrans, Op::Trans, Op::ConjTrans})};
      const BandSystem matrix = random_band(random(), shape);
      std::vector<BandSystem> systems(3, matrix);
      for (BandSystem& system : systems) system = with_right_hand_sides(random(), matrix, 1, call.op);
      check_regular(call, systems, 9, {.name = "shared inputs", .layout = layout, .shares_inputs = true});
    }
  }
}

TEST_P(BandShapes, Rectangles) {
  std::vector<Case> cases;
  for (const Index kl : {0, 1, 2, 4, 9, 17, 32, 40}) {
    for (const Index excess : {1, 3, 50}) {
      const Index ku = random().integer(0, kl + 2);
      const Index steps = random().integer(1, 2 * kl + 20);
      cases.push_back(case_for({steps + excess, steps, kl, ku}));
      cases.push_back(case_for({steps, steps + excess, kl, ku}));
    }
  }
  for (const Case& sizes : affordable(cases)) check_random({Routine::Gbtrf}, sizes);
}

// --gtest_random_seed draws other cases, here and in every other test.
TEST_P(BandShapes, RandomSizes) {
  std::vector<Case> cases;
  for (int draw = 0; draw < 40; ++draw) {
    const Index widest = random().pick(widths);
    cases.push_back(
        case_for(square(random().integer(1, 100), random().integer(0, widest), random().integer(0, widest))));
  }
  check_all_calls(cases);
}

}  // namespace
}  // namespace basalt::test
