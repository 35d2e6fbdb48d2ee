#pragma once

#include <complex>

#define BASALT_FOR_EACH_SCALAR(MACRO) \
  MACRO(float) MACRO(double) MACRO(std::complex<float>) MACRO(std::complex<double>)

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define BASALT_INSTANTIATE_ROUTINE(routine)                                     \
  template decltype(routine<float>) routine<float>;                             \
  template decltype(routine<double>) routine<double>;                           \
  template decltype(routine<std::complex<float>>) routine<std::complex<float>>; \
  template decltype(routine<std::complex<double>>) routine<std::complex<double>>;
// NOLINTEND(bugprone-macro-parentheses)
