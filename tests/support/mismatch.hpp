#pragma once

#include <basalt/error.hpp>

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace basalt::test {

/// A wrong result. Checks throw it, so that one fault gives one line, and the fixture adds where it arose.
struct Mismatch : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Values>
void require(bool holds, fmt::format_string<Values...> otherwise, Values&&... values) {
  if (!holds) throw Mismatch(fmt::format(otherwise, std::forward<Values>(values)...));
}

/// The Error that `action` must throw.
template <class Action>
Error error_from(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  throw Mismatch("no Error was thrown");
}

}  // namespace basalt::test
