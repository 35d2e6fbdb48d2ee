// Random matrices of many sizes, in every placement.
#include "dense/fixture.hpp"

namespace basalt::test::dense {
namespace {

BASALT_SUITE(DenseShapes, DenseTest, "");
BASALT_SUITE(DenseLargeShapes, DenseTest, "cuda");

bool takes_rectangles(const Form& form) { return form.is(Routine::Getrf) || form.has_reflectors(); }

std::vector<Sizes> squares(std::initializer_list<Index> orders) {
  std::vector<Sizes> sizes;
  for (const Index n : orders) sizes.push_back({n, n, 1 + std::ssize(sizes) % 3});
  return sizes;
}

TEST_P(DenseShapes, SmallOrders) {
  for (const Case& call : cases(squares({1, 2, 3, 4, 5, 7, 8, 9, 12, 15, 16, 17}), is_slow() ? 8 : 1))
    check_random(call, is_slow() ? 3 : 19);
}

TEST_P(DenseShapes, OrdersAround32And64) {
  for (const Case& call : cases(squares({24, 31, 32, 33}), is_slow() ? 16 : 2))
    check_random(call, is_slow() ? 2 : 5);
  for (const Case& call : cases(squares({48, 63, 64, 65}), is_slow() ? 48 : is_on_gpu() ? 2 : 8))
    check_random(call, is_slow() ? 1 : 3);
}

TEST_P(DenseShapes, OrdersAround128) {
  if (is_slow()) {
    const std::array routines{Routine::Gesv, Routine::Posv, Routine::Inverse, Routine::Gels};
    for (Index number = 0; const Routine routine : routines) {
      if (takes(number++, 4)) {
        use_queue(
            queue().forcing(chosen_variant(queue(), problem_of({routine}, precision(), 131, 131, 0, 1, 1))));
        check_random({{routine}, {131, 131}}, 1);
      }
    }
    return;
  }
  const std::vector<Sizes> sizes = is_on_gpu() ? squares({96, 127, 128, 129, 161}) : squares({131});
  for (const Case& call : cases(sizes, 4)) check_random(call, is_on_gpu() ? 3 : 1);
}

TEST_P(DenseShapes, Rectangles) {
  const std::vector<Sizes> small{{1, 4, 2},  {4, 1, 2},  {2, 3, 5}, {9, 4, 1},
                                 {7, 18, 3}, {33, 8, 2}, {70, 3, 1}};
  for (const Case& call : cases(small, is_slow() ? 8 : 1, takes_rectangles))
    check_random(call, is_slow() ? 2 : 9);
  const std::vector<Sizes> large{{20, 67, 2}, {66, 34, 1}, {140, 17, 3}};
  for (const Case& call : cases(large, is_slow() ? 24 : 4, takes_rectangles))
    check_random(call, is_slow() ? 1 : 3);
}

TEST_P(DenseShapes, WideRightHandSides) {
  const auto has_b = [](const Form& form) { return form.solves() || form.applies_q(); };
  for (const Case& call : cases({{6, 5, 33}, {19, 17, 8}}, is_slow() ? 8 : 2, has_b)) check_random(call, 2);
  for (const Case& call : cases({{41, 36, 67}}, is_slow() ? 24 : 4, has_b))
    check_random(call, is_slow() ? 1 : 2);
}

TEST_P(DenseShapes, EveryPlacement) {
  Index turn = random().integer(0, placements.size());
  for (const Case& call : typical_cases()) {
    for (Index repeat = 0; repeat < (is_slow() || call.sizes.n > 16 ? 1 : 3); ++repeat)
      check_random(call, call.sizes.n > 16 ? 2 : 5, placements.at(1 + turn++ % (placements.size() - 1)));
  }
}

TEST_P(DenseShapes, OffsetsAndSharedInputs) {
  for (const Case& call : cases({{7, 6, 2}}, is_slow() ? 4 : 1)) {
    check_random(call, 3, {.name = "offset", .layout = Layout::Pointers, .guard = 9, .offset = 7});
    if (call.form.takes_factors() || call.form.is(Routine::Inverse))
      check_random(call, 3, {.name = "shared inputs", .shares_inputs = true});
  }
}

TEST_P(DenseShapes, EitherPartOfTheDeterminantMayBeLeftOut) {
  for (const Index n : {3, 12}) {
    Job job = random_job({{Routine::Inverse}, {n, n}}, 1);
    Job other = job;
    job.members[0].log_abs = other.members[0].sign = Matrix();
    check(job);
    check(other);
    job.members[0].sign = Matrix();
    check(job);
  }
}

TEST_P(DenseLargeShapes, TallMatrices) {
  const auto factors = [](const Form& form) { return form.is(Routine::Getrf) || form.factors_qr(); };
  const std::vector<Sizes> tall{{260, 40, 2}, {515, 35, 1}, {1030, 19, 3}, {2055, 33, 2}, {4100, 9, 1}};
  for (const Case& call : cases(tall, 1, factors)) check_random(call, 2);
  for (const Case& call : cases(tall, 8, takes_rectangles)) check_random(call, 2);
}

TEST_P(DenseShapes, MoreRowsThanSharedMemoryHolds) {
  const Index m = is_on_gpu() ? 250'000 : 1400;
  if (precision() != Precision::Z) GTEST_SKIP() << "the largest entries fill it soonest";
  const Problem problem = problem_of({Routine::Getrf}, precision(), m, 32, 0, 0, 1);
  use_queue(queue().forcing(chosen_variant(queue(), problem)));
  check_random({{Routine::Getrf}, {m, 32}}, 1);
}

TEST_P(DenseLargeShapes, LargeOrders) {
  for (const Case& call : cases({{301, 301, 3}}, 4)) check_random(call, 2);
  for (const Case& call : cases({{610, 597, 2}}, 16)) check_random(call, 1);
}

}  // namespace
}  // namespace basalt::test::dense
