// Bad arguments are named, and refused before anything is written.
#include <limits>

#include "dense/fixture.hpp"
#include "support/refusal.hpp"

namespace basalt::test::dense {
namespace {

struct Misuse {
  /// The routines that it applies to.
  std::string_view routines;
  std::string_view argument;
  /// The message holds this.
  std::string_view text;
  void (*spoil)(Arguments&);
};

constexpr std::string_view all =
    "getrf getrs gesv getri inverse potrf potrs posv geqrf gelqf unmqr unmlq ungqr unglq gels";
constexpr std::string_view square = "getrs gesv getri inverse potrf potrs posv";
constexpr std::string_view rectangular = "getrf geqrf gelqf ungqr unglq gels";
constexpr std::string_view overwriting = "getrf gesv getri potrf posv geqrf gelqf ungqr unglq gels";
constexpr std::string_view solves = "getrs gesv potrs posv gels";
constexpr std::string_view pivoted = "getrf getrs gesv getri";
constexpr std::string_view reflecting = "geqrf gelqf unmqr unmlq ungqr unglq";
constexpr std::string_view applying = "unmqr unmlq";
constexpr Index huge = std::numeric_limits<Index>::max();

// The good call has a 5 x 5 A, 2 right-hand sides and 3 packed members.
constexpr auto misuses = std::to_array<Misuse>({
    {"getrs unmqr unmlq gels", "trans", "\"X\"", [](Arguments& x) { x.form.op = static_cast<Op>('X'); }},
    {"potrf potrs posv", "uplo", "be L or U", [](Arguments& x) { x.form.uplo = static_cast<Uplo>('X'); }},
    {applying, "side", "be L or R", [](Arguments& x) { x.form.side = static_cast<Side>('X'); }},
    {rectangular, "m", "m = -1", [](Arguments& x) { x.a.rows = -1; }},
    {rectangular, "n", "at most 2147483647", [](Arguments& x) { x.a.columns = Index{1} << 31; }},
    {square, "n", "n = -2, but must not be negative", [](Arguments& x) { x.a.columns = -2; }},
    {square, "a.rows", "a.rows = 4", [](Arguments& x) { x.a.rows = 4; }},
    {"ungqr", "n", "at most 4", [](Arguments& x) { x.a.rows = 4; }},
    {"unglq", "n", "at least m = 5", [](Arguments& x) { x.a.columns = 4; }},
    {"unmqr unmlq ungqr unglq", "k", "at most 5", [](Arguments& x) { x.tau.rows = 6; }},
    {applying, "a.rows", "a.rows = 4", [](Arguments& x) { x.a.rows = 4; }},
    {applying, "a.columns", "a.columns = 4", [](Arguments& x) { x.a.columns = 4; }},
    {solves, "nrhs", "nrhs = -1", [](Arguments& x) { x.b.columns = -1; }},
    {all, "a", "a = null", [](Arguments& x) { x.a.base = nullptr; }},
    {all, "a", "aligned", [](Arguments& x) { x.a.base += 2; }},
    {all, "lda", "lda = 4", [](Arguments& x) { x.a.ld = 4; }},
    {all, "lda", "address space", [](Arguments& x) { x.a.ld = huge; }},
    {overwriting, "stride_a", "stride_a = 0", [](Arguments& x) { x.a.stride = 0; }},
    {all, "stride_a", "address space", [](Arguments& x) { x.a.stride = -huge - 1; }},
    {pivoted, "ipiv", "ipiv = null", [](Arguments& x) { x.pivots.base = nullptr; }},
    {pivoted, "pivots.size", "pivots.size = 4", [](Arguments& x) { x.pivots.rows = 4; }},
    {pivoted, "pivots.count", "pivots.count = 2", [](Arguments& x) { x.pivots.count = 2; }},
    {"getrf gesv", "stride_ipiv", "stride_ipiv = 4", [](Arguments& x) { x.pivots.stride = 4; }},
    {reflecting, "tau", "tau = null", [](Arguments& x) { x.tau.base = nullptr; }},
    {"geqrf gelqf", "tau.size", "tau.size = 4", [](Arguments& x) { x.tau.rows = 4; }},
    {"geqrf gelqf", "stride_tau", "stride_tau = 4", [](Arguments& x) { x.tau.stride = 4; }},
    {solves, "b", "b = null", [](Arguments& x) { x.b.base = nullptr; }},
    {solves, "b", "differ from a", [](Arguments& x) { x.b.base = x.a.base; }},
    {solves, "b.rows", "b.rows = 6", [](Arguments& x) { x.b.rows = 6; }},
    {solves, "b.count", "b.count = 4", [](Arguments& x) { x.b.count = 4; }},
    {solves, "ldb", "ldb = 4", [](Arguments& x) { x.b.ld = 4; }},
    {solves, "stride_b", "stride_b = 5", [](Arguments& x) { x.b.stride = 5; }},
    {applying, "c", "differ from a", [](Arguments& x) { x.b.base = x.a.base; }},
    {applying, "ldc", "ldc = 4", [](Arguments& x) { x.b.ld = 4; }},
    {"inverse", "ainv", "ainv = null", [](Arguments& x) { x.b.base = nullptr; }},
    {"inverse", "inverses.columns", "= 4", [](Arguments& x) { x.b.columns = 4; }},
    {"inverse", "stride_ainv", "in place", [](Arguments& x) { x.b.base = x.a.base, x.b.stride = 26; }},
    {"inverse", "log_abs.size", "log_abs.size = 2", [](Arguments& x) { x.log_abs.count = 2; }},
    {"inverse", "sign", "aligned", [](Arguments& x) { x.sign.base += 1; }},
    {"getrf gesv getri inverse potrf posv gels", "info", "info = null", [](Arguments& x) { x.info = {}; }},
    {"getrf getrs gesv getri inverse potrf potrs posv gels", "info.size", "info.size = 2",
     [](Arguments& x) { x.info.count = 2; }},
    {all, "count", "count = -1",
     [](Arguments& x) { x.a.count = x.b.count = x.pivots.count = x.tau.count = -1; }},
});

class MisuseTest : public DenseTest {
 protected:
  void expect_refusal(Routine routine, const Misuse& misuse) {
    SCOPED_TRACE(fmt::format("{}: {}", to_string(routine), misuse.text));
    DeviceJob on_device(queue(), precision(), random_job({{routine}, {5, 5, 2}}, 3));
    on_device.upload();
    test::expect_refusal(queue(), routine, on_device, misuse);
  }
};

BASALT_SUITE(DenseMisuse, MisuseTest, "");

TEST_P(DenseMisuse, IsNamedAndWritesNothing) {
  for (auto number = static_cast<int>(Routine::Getrf); number <= static_cast<int>(Routine::Gels); ++number) {
    const auto routine = static_cast<Routine>(number);
    for (const Misuse& misuse : misuses) {
      if (misuse.routines.contains(to_string(routine))) expect_refusal(routine, misuse);
      if (HasFailure()) return;
    }
  }
}

TEST_P(DenseMisuse, OnlyRealTypesTakeTransForTheAdjoint) {
  for (const Routine routine : {Routine::Unmqr, Routine::Unmlq, Routine::Gels}) {
    if (Arithmetic(precision()).is_complex) {
      expect_refusal(routine, {all, "trans", "be N or C", [](Arguments& x) { x.form.op = Op::Trans; }});
    } else {
      check_random({{routine, Op::Trans}, {6, 4, 2}}, 2);
    }
  }
}

}  // namespace
}  // namespace basalt::test::dense
