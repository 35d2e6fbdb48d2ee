// Errors for the user. Text that came from outside passes through `excerpt` or `printable`.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace basalt::cli {

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

/// Throws "`path`: cannot `action`: " and the meaning of errno.
[[noreturn]] void fail_on_file(std::string_view path, std::string_view action);

/// The start of `text` in quotes, with whatever a terminal would act on escaped.
std::string excerpt(std::string_view text);

/// A file name as it is, or quoted and escaped if a terminal would act on it.
std::string printable(std::string_view name);

}  // namespace basalt::cli
