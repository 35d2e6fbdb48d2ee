// Every kernel once, on batches small enough for compute-sanitizer and qemu: --gtest_filter=*Smoke*.
#include <algorithm>

#include "band/fixture.hpp"

namespace basalt::test {
namespace {

BASALT_SUITE(BandSmoke, BandTest, "");

struct SizeClass {
  Variant variant;
  /// The supported shapes with the largest kl, and with the largest ku.
  Shape deepest;
  Shape widest;
};

/// The variants that take only some band widths, found by asking.
std::vector<SizeClass> size_classes(const Queue& queue, Problem problem) {
  constexpr Index beyond_any_class = 130;
  std::vector<SizeClass> classes;
  for (problem.kl = 0; problem.kl <= beyond_any_class; ++problem.kl) {
    for (problem.ku = 0; problem.kl + problem.ku <= beyond_any_class; ++problem.ku) {
      problem.m = problem.n = problem.kl + problem.ku + 11;
      const Shape shape = square(problem.n, problem.kl, problem.ku);
      for (const Variant& variant : variants(queue, problem)) {
        auto found = std::ranges::find(classes, variant, &SizeClass::variant);
        if (found == classes.end()) found = classes.insert(found, {variant, shape, shape});
        found->deepest = shape;
        if (shape.ku >= found->widest.ku) found->widest = shape;
      }
    }
  }
  std::erase_if(classes, [](const SizeClass& found) {
    return found.deepest.kl == beyond_any_class && found.widest.ku == beyond_any_class;
  });
  return classes;
}

TEST_P(BandSmoke, TypicalShapes) {
  for (const Shape& shape : typical_shapes()) {
    for (const Call call : band_calls) {
      const Placement placement =
          call.op == Op::Trans ? Placement{"pointers", Layout::Pointers} : Placement{};
      check_random(call, {shape, call.op == Op::NoTrans && shape.kl % 2 == 0 ? 1 : 2, 3, placement});
    }
  }
}

TEST_P(BandSmoke, EachVariantAtItsWidestBands) {
  const Queue unforced = queue();
  for (const Call call : band_calls) {
    const Index nrhs = call.routine == Routine::Gbtrf ? 0 : 1;
    const Index count = is_emulated() ? 1 : 3;
    const Problem problem{
        .routine = call.routine, .precision = precision(), .op = call.op, .nrhs = nrhs, .count = count};
    for (const SizeClass& size_class : size_classes(unforced, problem)) {
      use_queue(unforced.forcing(size_class.variant));
      check_random(call, {size_class.deepest, nrhs, count});
      if (size_class.widest.kl != size_class.deepest.kl) check_random(call, {size_class.widest, nrhs, count});
    }
  }
}

// A variant may pick among size classes of its own, which no list shows.
TEST_P(BandSmoke, ALadderOfWidths) {
  std::vector<Case> cases;
  for (const Index width : {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48}) {
    cases.push_back({square(2 * width + 3, width, width), 1, 2});
  }
  for (const Case& sizes : affordable(cases)) {
    for (const Call call : std::span(band_calls).first(4)) check_random(call, sizes);
  }
}

TEST_P(BandSmoke, ShortPointerArrays) {
  for (Index count = 1; count <= 5; ++count) {
    check_random(band_calls.at(count - 1), {square(3, 1, 1), 1, count, {"pointers", Layout::Pointers}});
  }
}

}  // namespace
}  // namespace basalt::test
