// Bad arguments are named, and refused before anything is written.
#include <limits>

#include "blas/fixture.hpp"
#include "support/refusal.hpp"

namespace basalt::test {
namespace {

struct Misuse {
  /// The routines that it applies to, each followed by a space.
  std::string_view routines;
  std::string_view argument;
  /// The message holds this.
  std::string_view text;
  void (*spoil)(BlasArguments&);
};

constexpr std::string_view sided = "symm hemm trmm trsm ";
constexpr std::string_view with_c = "gemm symm hemm syrk herk ";
constexpr std::string_view with_b = "gemm symm hemm ";
constexpr std::string_view reading_a = "gemm gemv symm hemm syrk herk trmm trsm transpose ";
constexpr std::string_view writing_a = "geru gerc transpose_in_place ";
constexpr std::string_view writing_b = "trmm trsm transpose ";
constexpr std::string_view products = "gemm gemv geru gerc symm hemm syrk herk trmm trsm ";
constexpr Index huge = std::numeric_limits<Index>::max();

// The good call has m = 5, n = 4, k = 3, 3 packed members, and the first of each option.
constexpr auto misuses = std::to_array<Misuse>({
    {"gemm trmm trsm ", "transa", "be N, T or C",
     [](BlasArguments& x) { x.options.op = static_cast<Op>('X'); }},
    {"gemm ", "transb", "be N, T or C", [](BlasArguments& x) { x.options.op_b = static_cast<Op>(0); }},
    {"gemv syrk herk ", "trans", "\"n\"", [](BlasArguments& x) { x.options.op = static_cast<Op>('n'); }},
    {"transpose transpose_in_place ", "trans", "be T or C",
     [](BlasArguments& x) { x.options.op = Op::NoTrans; }},
    {sided, "side", "be L or R", [](BlasArguments& x) { x.options.side = static_cast<Side>('U'); }},
    {"symm hemm syrk herk trmm trsm ", "uplo", "be L or U",
     [](BlasArguments& x) { x.options.uplo = static_cast<Uplo>('R'); }},
    {"trmm trsm ", "diag", "be N or U", [](BlasArguments& x) { x.options.diag = static_cast<Diag>('T'); }},
    {"gemm geru gerc symm hemm trmm trsm ", "m", "m = -1", [](BlasArguments& x) { x.c.rows = -1; }},
    {"gemm geru gerc symm hemm trmm trsm copy ", "n", "at most 2147483647",
     [](BlasArguments& x) { x.c.columns = Index{1} << 31; }},
    {"gemv transpose ", "m", "m = -1", [](BlasArguments& x) { x.a.rows = -1; }},
    {"gemv transpose ", "n", "n = -1", [](BlasArguments& x) { x.a.columns = -1; }},
    {"syrk herk transpose_in_place ", "n", "n = -1", [](BlasArguments& x) { x.c.rows = -1; }},
    {"gemm syrk herk ", "k", "k = -1", [](BlasArguments& x) { x.a.columns = -1; }},
    {"gemm symm hemm syrk herk trmm trsm ", "a.rows", "a.rows = 2", [](BlasArguments& x) { x.a.rows = 2; }},
    {sided, "a.columns", "a.columns = 4", [](BlasArguments& x) { x.a.columns = 4; }},
    {with_b, "b.rows", "b.rows = 2", [](BlasArguments& x) { x.b.rows = 2; }},
    {with_b, "b.columns", "equal n = 4", [](BlasArguments& x) { x.b.columns = 3; }},
    {"syrk herk ", "c.columns", "c.columns = 3", [](BlasArguments& x) { x.c.columns = 3; }},
    {"transpose_in_place ", "a.columns", "equal a.rows", [](BlasArguments& x) { x.c.columns = 3; }},
    {"transpose ", "b.rows", "equal a.columns", [](BlasArguments& x) { std::swap(x.c.rows, x.c.columns); }},
    {"gemv ", "x.size", "equal n = 4", [](BlasArguments& x) { x.b.columns = 5; }},
    {"gemv ", "y.size", "equal m = 5", [](BlasArguments& x) { x.c.columns = 4; }},
    {"geru gerc copy ", "x.size", "x.size = 2", [](BlasArguments& x) { x.a.columns = 2; }},
    {"geru gerc ", "y.size", "y.size = 2", [](BlasArguments& x) { x.b.columns = 2; }},
    {products, "alpha", "alpha = null", [](BlasArguments& x) { x.alpha.is_per_member = true; }},
    {"gemm gemv symm hemm syrk herk ", "beta", "aligned",
     [](BlasArguments& x) { x.beta = {0, true, x.a.array.base + 2}; }},
    {reading_a, "a", "a = null", [](BlasArguments& x) { x.a.array.base = nullptr; }},
    {reading_a, "a", "aligned", [](BlasArguments& x) { x.a.array.base += 2; }},
    {reading_a, "lda", "lda = 3", [](BlasArguments& x) { x.a.array.ld = 3; }},
    {reading_a, "lda", "address space", [](BlasArguments& x) { x.a.array.ld = huge; }},
    {reading_a, "stride_a", "address space", [](BlasArguments& x) { x.a.array.stride = -huge - 1; }},
    {reading_a, "a.count", "a.count = 2", [](BlasArguments& x) { x.a.array.count = 2; }},
    {writing_a, "lda", "lda = 3", [](BlasArguments& x) { x.c.array.ld = 3; }},
    {writing_a, "stride_a", "apart", [](BlasArguments& x) { x.c.array.stride = 15; }},
    {with_b, "b", "b = null", [](BlasArguments& x) { x.b.array.base = nullptr; }},
    {with_b, "ldb", "ldb = 2", [](BlasArguments& x) { x.b.array.ld = 2; }},
    {writing_b, "ldb", "ldb = 3", [](BlasArguments& x) { x.c.array.ld = 3; }},
    {writing_b, "stride_b", "stride_b = 0", [](BlasArguments& x) { x.c.array.stride = 0; }},
    {"transpose ", "b", "differ from a", [](BlasArguments& x) { x.c.array.base = x.a.array.base; }},
    {with_c, "c", "differ from a", [](BlasArguments& x) { x.a.array.base = x.c.array.base; }},
    {with_b, "c", "differ from b", [](BlasArguments& x) { x.b.array.base = x.c.array.base; }},
    {"gemv ", "y", "differ from x", [](BlasArguments& x) { x.b.array.base = x.c.array.base; }},
    {with_c, "c", "c = null", [](BlasArguments& x) { x.c.array.base = nullptr; }},
    {with_c, "ldc", "ldc = 3", [](BlasArguments& x) { x.c.array.ld = 3; }},
    {with_c, "stride_c", "stride_c = -15", [](BlasArguments& x) { x.c.array.stride = -15; }},
    {"gemv ", "incx", "not be 0", [](BlasArguments& x) { x.b.array.ld = 0; }},
    {"geru gerc ", "incx", "not be 0", [](BlasArguments& x) { x.a.array.ld = 0; }},
    {"geru gerc copy ", "incx", "incx = -9223372036854775808",
     [](BlasArguments& x) { x.a.array.ld = -huge - 1; }},
    {"gemv copy ", "incy", "not be 0", [](BlasArguments& x) { x.c.array.ld = 0; }},
    {"gemv copy ", "stride_y", "apart", [](BlasArguments& x) { x.c.array.ld = -x.c.array.stride; }},
    {"copy ", "offset_y", "address space", [](BlasArguments& x) { x.c.array.offset = huge; }},
    {"gemm gemv copy trsm ", "count", "count = -1",
     [](BlasArguments& x) { x.a.array.count = x.b.array.count = x.c.array.count = -1; }},
});

class BlasMisuseTest : public BlasTest {
 protected:
  void expect_refusal(Routine routine, const Misuse& misuse, const Placement& placement = {}) {
    SCOPED_TRACE(fmt::format("{}: {} {}", to_string(routine), misuse.argument, misuse.text));
    BlasJob job = plain_job(all_options(routine, precision()).front(), {5, 4, 3});
    job.placements.fill(placement);
    const DeviceBlasJob on_device(queue(), precision(), job);
    test::expect_refusal(queue(), routine, on_device, misuse);
  }
};

BASALT_SUITE(BlasMisuse, BlasMisuseTest, "");
BASALT_SUITE(BlasHostMisuse, BlasMisuseTest, "cpu");

TEST_P(BlasMisuse, IsNamedAndWritesNothing) {
  for (const Routine routine : blas_routines) {
    for (const Misuse& misuse : misuses) {
      if (misuse.routines.contains(fmt::format("{} ", to_string(routine)))) expect_refusal(routine, misuse);
      if (HasFailure()) return;
    }
  }
}

TEST_P(BlasMisuse, ComplexUpdatesTakeOnlyTheirOwnTranspose) {
  const bool is_complex = Arithmetic(precision()).is_complex;
  for (const Options options : {Options{Routine::Syrk, Op::ConjTrans}, Options{Routine::Herk, Op::Trans}}) {
    const BlasJob job = plain_job(options, {0, 4, 3});
    if (is_complex) {
      EXPECT_EQ(error_from([&] { DeviceBlasJob(queue(), precision(), job).run(queue()); }).argument(),
                "trans");
    } else {
      check(job);
    }
  }
}

TEST_P(BlasHostMisuse, PointerArraysAreRead) {
  const Placement placement{.layout = Layout::Pointers, .guard = 8, .offset = 2};
  const auto null_member = [](BlasArguments& x) { reinterpret_cast<void**>(x.a.array.base)[2] = nullptr; };
  expect_refusal(Routine::Copy, {{}, "x", "null at member 2", null_member}, placement);
  const auto repeated_member = [](BlasArguments& x) {
    auto* members = reinterpret_cast<void**>(x.c.array.base);
    members[1] = members[0];
  };
  expect_refusal(Routine::Gemm, {{}, "c", "members 0 and 1", repeated_member}, placement);
}

}  // namespace
}  // namespace basalt::test
