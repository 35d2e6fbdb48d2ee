#pragma once

#include <basalt/error.hpp>

#include <fmt/format.h>

#include <string_view>

namespace basalt {

/// Throws, for example, "gbsv: ldab = 3, but must be at least 4". `argument` is a string literal.
template <class Value>
[[noreturn, gnu::cold]] void refuse(std::string_view routine, std::string_view argument, const Value& value,
                                    std::string_view rule) {
  throw Error(Error::Kind::BadArgument,
              fmt::format("{}: {} = {}, but must {}", routine, argument, value, rule), argument);
}

}  // namespace basalt
