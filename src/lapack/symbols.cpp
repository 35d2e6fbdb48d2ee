// The Fortran symbols. Every argument is a pointer, and the hidden lengths of the letters are not needed.
#include <fmt/core.h>

#include <cctype>
#include <cstdlib>
#include <string>

#include "lapack/band.hpp"
#include "lapack/dense.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" BASALT_API void xerbla_(const char* routine, const std::int32_t* position, std::size_t length);

namespace basalt::lapack {
namespace {

template <class Parameter>
Parameter from_fortran(void* argument) {
  if constexpr (std::is_pointer_v<Parameter>) {
    return static_cast<Parameter>(argument);
  } else if constexpr (std::is_enum_v<Parameter>) {
    return static_cast<Parameter>(std::toupper(*static_cast<const unsigned char*>(argument)));
  } else if constexpr (std::same_as<Parameter, Index>) {
    return *static_cast<const std::int32_t*>(argument);
  } else {
    return *static_cast<const Parameter*>(argument);
  }
}

[[gnu::cold]] void report_argument(std::string routine, std::int32_t position) {
  for (char& letter : routine) letter = static_cast<char>(std::toupper(letter));
  // Old versions of xerbla take six letters, whatever the length says.
  routine.resize(6, ' ');
  xerbla_(routine.c_str(), &position, routine.size());
}

/// `info` is null in the BLAS.
template <class... Parameters, class... Arguments>
void enter(const char* name, Info (*routine)(Parameters...), Info* info, Arguments... arguments) noexcept {
  try {
    const Info outcome = routine(from_fortran<Parameters>(arguments)...);
    count_call(name);
    if (info != nullptr) *info = outcome;
    if (outcome < 0) report_argument(name, -outcome);
  } catch (const std::exception& error) {
    // LAPACK has no way to say that a call did not run, and its caller would go on with wrong numbers.
    fmt::print(stderr, "basalt: {} cannot run: {}\n", name, error.what());
    std::abort();
  }
}

}  // namespace

// clang-format off
#define EACH_4(F)  F(a1), F(a2), F(a3), F(a4)
#define EACH_5(F)  EACH_4(F), F(a5)
#define EACH_6(F)  EACH_5(F), F(a6)
#define EACH_7(F)  EACH_6(F), F(a7)
#define EACH_8(F)  EACH_7(F), F(a8)
#define EACH_9(F)  EACH_8(F), F(a9)
#define EACH_10(F) EACH_9(F), F(a10)
#define EACH_11(F) EACH_10(F), F(a11)
#define EACH_12(F) EACH_11(F), F(a12)
#define EACH_13(F) EACH_12(F), F(a13)
#define PARAMETER(name) void* name  // NOLINT(bugprone-macro-parentheses): a declaration
#define ARGUMENT(name) name

// `count` is that of the arguments before `info`.
#define LAPACK(name, count, ...)                                               \
  extern "C" BASALT_API void name##_(EACH_##count(PARAMETER), Info* info) {    \
    enter(#name, __VA_ARGS__, info, EACH_##count(ARGUMENT));                   \
  }
#define BLAS(name, count, ...)                                                 \
  extern "C" BASALT_API void name##_(EACH_##count(PARAMETER)) {                \
    enter(#name, __VA_ARGS__, nullptr, EACH_##count(ARGUMENT));                \
  }

// Real routines have `or` where complex ones have `un`.
#define IN_PRECISION(p, q_prefix, T)                                           \
  LAPACK(p##gbtrf, 7, gbtrf<T>)                                                \
  LAPACK(p##gbtrs, 10, gbtrs<T>)                                               \
  LAPACK(p##gbsv, 9, gbsv<T>)                                                  \
  LAPACK(p##pbtrf, 5, pbtrf<T>)                                                \
  LAPACK(p##pbtrs, 8, pbtrs<T>)                                                \
  LAPACK(p##pbsv, 8, pbsv<T>)                                                  \
  LAPACK(p##gtsv, 7, gtsv<T>)                                                  \
  LAPACK(p##getrf, 5, getrf<T>)                                                \
  LAPACK(p##getrs, 8, getrs<T>)                                                \
  LAPACK(p##gesv, 7, gesv<T>)                                                  \
  LAPACK(p##getri, 6, getri<T>)                                                \
  LAPACK(p##potrf, 4, potrf<T>)                                                \
  LAPACK(p##potrs, 7, potrs<T>)                                                \
  LAPACK(p##posv, 7, posv<T>)                                                  \
  LAPACK(p##geqrf, 7, reflect<false, T>)                                       \
  LAPACK(p##gelqf, 7, reflect<true, T>)                                        \
  LAPACK(q_prefix##mqr, 12, apply_q<false, T>)                                 \
  LAPACK(q_prefix##mlq, 12, apply_q<true, T>)                                  \
  LAPACK(q_prefix##gqr, 8, form_q<false, T>)                                   \
  LAPACK(q_prefix##glq, 8, form_q<true, T>)                                    \
  BLAS(p##gemm, 13, gemm<T>)                                                   \
  BLAS(p##symm, 12, mirrored<false, T>)                                        \
  BLAS(p##syrk, 10, rank_k<false, T>)                                          \
  BLAS(p##syr2k, 12, rank_2k<false, T>)                                        \
  BLAS(p##trmm, 11, triangular<false, T>)                                      \
  BLAS(p##trsm, 11, triangular<true, T>)
#define IN_COMPLEX_PRECISION(p, T)                                             \
  IN_PRECISION(p, p##un, T)                                                    \
  BLAS(p##hemm, 12, mirrored<true, T>)                                         \
  BLAS(p##herk, 10, rank_k<true, T>)                                           \
  BLAS(p##her2k, 12, rank_2k<true, T>)

IN_PRECISION(s, sor, float)
IN_PRECISION(d, dor, double)
IN_COMPLEX_PRECISION(c, std::complex<float>)
IN_COMPLEX_PRECISION(z, std::complex<double>)
// clang-format on

}  // namespace basalt::lapack
