// Every kernel once, on batches small enough for compute-sanitizer and qemu: --gtest_filter=*Smoke*.
#include <algorithm>

#include "dense/fixture.hpp"

namespace basalt::test::dense {
namespace {

BASALT_SUITE(DenseSmoke, DenseTest, "");

struct SizeClass {
  Variant variant;
  Sizes largest;
};

/// The variants that take only the smaller of a ladder of sizes, found by asking.
std::vector<SizeClass> size_classes(const Queue& queue, Precision precision, const Form& form, Index count,
                                    const std::vector<Sizes>& ladder) {
  std::vector<SizeClass> classes;
  for (const Sizes& sizes : ladder) {
    const auto [rows, columns] = form.is_lq() ? std::pair(sizes.n, sizes.m) : std::pair(sizes.m, sizes.n);
    const Index reflectors = form.is_partial ? sizes.n / 2 : sizes.n;
    for (const Variant& variant :
         variants(queue, problem_of(form, precision, rows, columns, reflectors, sizes.nrhs, count))) {
      auto found = std::ranges::find(classes, variant, &SizeClass::variant);
      if (found == classes.end()) found = classes.insert(found, {variant, sizes});
      found->largest = sizes;
    }
  }
  std::erase_if(classes, [&](const SizeClass& found) { return found.largest.m == ladder.back().m; });
  return classes;
}

TEST_P(DenseSmoke, TypicalSizes) {
  for (const Case& call : typical_cases()) {
    check_random(call, 2, call.sizes.nrhs == 1 ? Placement{"pointers", Layout::Pointers} : Placement{});
  }
}

TEST_P(DenseSmoke, EachVariantAtItsLargestSizes) {
  std::vector<Sizes> squares;
  std::vector<Sizes> panels;
  for (Index n = 2; n <= (is_on_gpu() ? 260 : 130); ++n) squares.push_back({n, n});
  for (Index m = 8; m <= (is_on_gpu() ? 4104 : 264); m += 8) panels.push_back({m, 7});
  const Queue unforced = queue();
  const Index count = is_slow() ? 1 : 2;
  Index number = 0;
  for (const Form& form : forms) {
    std::vector<SizeClass> classes = size_classes(unforced, precision(), form, count, squares);
    if (form.is(Routine::Getrf) || form.has_reflectors())
      std::ranges::copy(size_classes(unforced, precision(), form, count, panels),
                        std::back_inserter(classes));
    for (const SizeClass& size_class : classes) {
      if (is_slow() && !takes(number++, size_class.largest.n > 32 ? 8 : 4)) continue;
      use_queue(unforced.forcing(size_class.variant));
      check_random({form, size_class.largest}, count);
    }
  }
}

TEST_P(DenseSmoke, ShortPointerArrays) {
  for (Index turn = 0; const Case& call : cases({{3, 3}}, is_slow() ? 4 : 1))
    check_random(call, 1 + turn++ % 5, {"pointers", Layout::Pointers});
}

}  // namespace
}  // namespace basalt::test::dense
