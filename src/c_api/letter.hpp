#pragma once

#include <cctype>

namespace basalt::c_api {

/// An option as C gives it: a letter in either case. The routine checks it.
template <class Option>
struct Letter {
  Option option;

  Letter(char letter) : option(static_cast<Option>(std::toupper(static_cast<unsigned char>(letter)))) {}
  operator Option() const { return option; }
};

}  // namespace basalt::c_api
