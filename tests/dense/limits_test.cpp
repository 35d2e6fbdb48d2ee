// Counts and sizes from nothing to past what a GPU's grid holds, and offsets past 32 bits.
#include "dense/fixture.hpp"
#include "support/far_arrays.hpp"

namespace basalt::test::dense {
namespace {

class LimitTest : public DenseTest {
 protected:
  /// The arguments share `memory`, each in its own slot.
  void check_spread(std::byte* memory, const Case& call, Spread spread) {
    const Index element_bytes = Arithmetic(precision()).element_bytes;
    const Job job = random_job(call, 3);
    DeviceJob packed(queue(), precision(), job);
    Arguments arguments = packed.arguments();
    std::vector<FarArrays> arrays;
    for (ArrayArgument* argument : {&arguments.a, &arguments.b, &arguments.pivots, &arguments.tau}) {
      if (argument->base == nullptr) continue;
      arrays.emplace_back(*argument, argument == &arguments.pivots ? Index{sizeof(Pivot)} : element_bytes,
                          memory + std::ssize(arrays) * FarArrays::slot * element_bytes, spread);
      *argument = arrays.back().argument();
    }
    const std::string detail =
        fmt::format("{}, lda={} stride_a={}", call.form.describe(), arguments.a.ld, arguments.a.stride);
    for_each_variant(arguments.problem(), detail, [&](const Queue& queue) {
      packed.upload();
      for (const FarArrays& array : arrays) array.scatter(queue);
      arguments.call(queue);
      for (const FarArrays& array : arrays) array.gather(queue);
      for (Index member = 0; const System& result : packed.download())
        require_right(precision(), call.form, job.members[member++], result);
    });
  }
};

BASALT_SUITE(DenseLimits, LimitTest, "");
BASALT_SUITE(DenseCudaLimits, LimitTest, "cuda");

TEST_P(DenseLimits, MoreMembersThanAGridHasBlocks) {
  // No grid's size is a multiple of this many.
  const Index distinct = is_slow() ? 7 : 29;
  const Index on_host = is_slow() ? 70 : 1000;
  for (const Case& call : cases({{3, 2}}, is_slow() ? 8 : 4)) {
    Job job = random_job(call, distinct);
    job.count = is_on_gpu() || (!is_slow() && call.form.is(Routine::Gesv)) ? 65'537 : on_host;
    if (is_on_gpu() && call.form.is(Routine::Gesv, Routine::Geqrf)) job.count = 524'281;
    check(job);
  }
}

TEST_P(DenseLimits, ManyTrianglesAreTheirOwnFactorsEveryTime) {
  Matrix triangle = identity(6, 6);
  for (Index j = 0; j < 6; ++j) {
    for (Index i = 0; i < j; ++i) triangle(i, j) = random().number();
  }
  const Index on_gpu = precision() == Precision::S ? 1'000'000 : 20'000;
  const Index on_host = is_slow() ? 20 : 2000;
  check({{Routine::Getrf},
         {system_for(random(), {Routine::Getrf}, triangle, 0)},
         is_on_gpu() ? on_gpu : on_host},
        [&](const System& /*given*/, const System& result) { require_equal("LU", result.a, triangle); });
}

// Races show when many teams work at once. On the CPU, these batches are also cut into several shares.
TEST_P(DenseLimits, CopiesAgreeOnABusyDevice) {
  const Index on_host = is_slow() ? 0 : 300'000;
  const Index bytes = is_on_gpu() ? 4'000'000 : on_host;
  const std::vector<Sizes> all_sizes{{7, 6, 2}, {21, 20, 1}, {50, 44, 2}};
  for (const Case& call : cases(all_sizes, is_slow() ? 48 : 4)) {
    const Index count = 4 + bytes / (call.sizes.m * call.sizes.n * Arithmetic(precision()).element_bytes);
    check_random(call, count, random().pick(placements));
  }
}

TEST_P(DenseCudaLimits, MoreMembersThanTheWorkspaceHolds) {
  if (precision() != Precision::Z) GTEST_SKIP() << "one precision is enough for gigabytes";
  const Queue unforced = queue();
  for (const Form form : {Form{Routine::Inverse}, Form{Routine::Unmqr}}) {
    // The last variant is a composed one, and a share has 256 MiB.
    const bool inverts = form.inverts();
    const Sizes sizes = inverts ? Sizes{48, 48} : Sizes{200, 40};
    const Index count = inverts ? 7500 : 12'000;
    const Problem problem = problem_of(form, precision(), sizes.m, sizes.n, sizes.n, 1, count);
    use_queue(unforced.forcing(variants(unforced, problem).back()));
    check_random({form, sizes}, count, {.name = "shared inputs", .shares_inputs = true});
  }
}

TEST_P(DenseLimits, ManyRightHandSides) {
  const auto has_b = [](const Form& form) { return form.solves() || form.applies_q(); };
  for (const Case& call : cases({{3, 3, is_slow() ? 70 : 4096}}, 4, has_b)) check_random(call, 2);
  if (is_on_gpu()) check_random({{Routine::Getrs}, {2, 2, 65'537}}, 1);
}

TEST_P(DenseLimits, DependentColumnsOfAMillionRows) {
  if (precision() != Precision::S || is_slow()) GTEST_SKIP() << "rounding errors pile up soonest in float";
  const Index m = 1'000'000;
  for (const double first : {0.1, 0.3, 0.9}) {
    Matrix a(m, 2, rounded(precision(), 0.7));
    for (Index i = 0; i < m; ++i) a(i, 0) = rounded(precision(), first);
    const Job job{{Routine::Gels}, {system_for(random(), {Routine::Gels}, a, 1)}};
    EXPECT_EQ(DeviceJob(queue(), precision(), job).run(queue()).front().info, 2) << first;
  }
}

TEST_P(DenseLimits, OffsetsReachPast32Bits) {
  const std::shared_ptr<std::byte> memory =
      FarArrays::memory(queue(), is_on_gpu(), Arithmetic(precision()).element_bytes);
  if (!memory) GTEST_SKIP() << "no room for 2^31 elements";
  for (Index turn = 0; const Case& call : cases({{3, 3, 3}, {9, 9, 3}}, is_slow() ? 8 : 2)) {
    check_spread(memory.get(), call, Spread::Columns);
    check_spread(memory.get(), call, turn++ % 2 == 0 ? Spread::Members : Spread::MembersBackwards);
  }
}

TEST_P(DenseLimits, EmptySizes) {
  for (const Case& call : cases({{0, 0, 2}, {0, 3, 2}, {3, 0, 2}, {3, 3, 0}}, 1)) {
    Job job = random_job(call, 1);
    job.count = 3;
    DeviceJob on_device(queue(), precision(), job);
    const System& given = job.members[0];
    const System result = on_device.run(queue()).front();
    SCOPED_TRACE(fmt::format("{} {} x {}", call.form.describe(), given.a.rows(), given.a.columns()));
    EXPECT_EQ(result.info, call.form.has_info() ? 0 : System::unset);
    if (given.a.entries().empty() && call.form.is(Routine::Gels)) {
      require_equal("X", result.b, Matrix(given.b.rows(), given.b.columns()));
    } else if (given.a.entries().empty() && call.form.is(Routine::Inverse)) {
      require_equal("log|det|", result.log_abs, Matrix(1, 1, 0));
      require_equal("sign", result.sign, Matrix(1, 1, 1));
    } else {
      require_right(precision(), call.form, given, result);
    }
  }
}

TEST_P(DenseLimits, NoMembersNeedNoArrays) {
  const SizedArgument square{{.ld = 3}, 3, 3};
  for (const Form& form : forms) {
    const Arguments arguments{form, precision(), square, square, square, square};
    EXPECT_NO_THROW(arguments.call(queue())) << form.describe();
  }
  EXPECT_NO_THROW(queue().sync());
}

}  // namespace
}  // namespace basalt::test::dense
