// The options that may follow a routine's name and an underscore.
#pragma once

#include <fmt/core.h>

#include <cctype>
#include <stdexcept>
#include <string_view>

namespace basalt::bench {

template <class Letter>
void set_letter(Letter& argument, char letter, std::string_view allowed) {
  if (!allowed.contains(letter)) {
    throw std::invalid_argument(fmt::format("the letter '{}' must be one of '{}'", letter, allowed));
  }
  argument = static_cast<Letter>(std::toupper(letter));
}

}  // namespace basalt::bench
