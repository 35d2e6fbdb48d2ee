#include <complex>
#include <string_view>
#include <tuple>

#define LAPACK_COMPLEX_CPP
#define HAVE_LAPACK_CONFIG_H
#include <lapacke.h>

#include "band/oracle.hpp"
#include "support/mismatch.hpp"

namespace basalt::test {
namespace {

/// Of a routine's s, d, c and z forms, the one for T.
template <class T, class... Forms>
auto form_for(Forms... forms) {
  constexpr std::size_t index = std::string_view("sdcz").find(static_cast<char>(precision_of<T>));
  return std::get<index>(std::tuple(forms...));
}

lapack_int narrow(Index size) { return static_cast<lapack_int>(size); }

}  // namespace

BandSystem lapack_gbtrf(Precision precision, BandSystem system) {
  const Shape& shape = system.shape;
  Bytes ab = system.ab.encode(precision);
  system.info = with_scalar(precision, [&]<class T>() {
    const auto gbtrf =
        form_for<T>(LAPACKE_sgbtrf_work, LAPACKE_dgbtrf_work, LAPACKE_cgbtrf_work, LAPACKE_zgbtrf_work);
    return gbtrf(LAPACK_COL_MAJOR, narrow(shape.m), narrow(shape.n), narrow(shape.kl), narrow(shape.ku),
                 reinterpret_cast<T*>(ab.data()), narrow(system.ab.rows()), system.pivots.data());
  });
  require(system.info >= 0, "LAPACK's gbtrf refused argument {}", -system.info);
  system.ab.decode(precision, ab);
  return system;
}

BandSystem lapack_gbtrs(Precision precision, Op op, BandSystem factors) {
  const Shape& shape = factors.shape;
  const Bytes ab = factors.ab.encode(precision);
  Bytes b = factors.b.encode(precision);
  factors.info = with_scalar(precision, [&]<class T>() {
    const auto gbtrs =
        form_for<T>(LAPACKE_sgbtrs_work, LAPACKE_dgbtrs_work, LAPACKE_cgbtrs_work, LAPACKE_zgbtrs_work);
    return gbtrs(LAPACK_COL_MAJOR, static_cast<char>(op), narrow(shape.n), narrow(shape.kl), narrow(shape.ku),
                 narrow(factors.b.columns()), reinterpret_cast<const T*>(ab.data()),
                 narrow(factors.ab.rows()), factors.pivots.data(), reinterpret_cast<T*>(b.data()),
                 narrow(shape.n));
  });
  require(factors.info == 0, "LAPACK's gbtrs refused argument {}", -factors.info);
  factors.b.decode(precision, b);
  return factors;
}

}  // namespace basalt::test
