#pragma once

#include <basalt/types.hpp>

#include <span>

namespace basalt::c_api {

/// An array with a value for each member, such as `info`. The routine checks it.
template <class T>
std::span<T> span_of(T* values, Index count) {
  return {values, values == nullptr || count < 0 ? 0 : static_cast<std::size_t>(count)};
}

}  // namespace basalt::c_api
