#pragma once

#include <basalt/types.hpp>

#include <string_view>
#include <tuple>

namespace basalt::bench {

/// Of a C library's four functions for a routine, the one for T.
template <Scalar T, class... Functions>
constexpr auto for_precision(Functions... s_d_c_z) {
  return std::get<std::string_view("sdcz").find(static_cast<char>(precision_of<T>))>(std::tuple(s_d_c_z...));
}

}  // namespace basalt::bench
