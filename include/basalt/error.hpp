#pragma once

#include <basalt/export.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace basalt {

/// Misuse, or a failure of the machine. A singular matrix is neither: it is reported in `info`.
class BASALT_API Error : public std::runtime_error {
 public:
  enum class Kind : char { BadArgument, OutOfMemory, Unavailable, DeviceFailure };

  /// `argument` must be a string literal.
  Error(Kind kind, const std::string& message, std::string_view argument = {})
      : std::runtime_error(message), kind_(kind), argument_(argument) {}

  [[nodiscard]] Kind kind() const noexcept { return kind_; }
  /// The bad argument, by its name in the C interface where it has one. Empty for other kinds.
  [[nodiscard]] std::string_view argument() const noexcept { return argument_; }

 private:
  Kind kind_;
  std::string_view argument_;
};

}  // namespace basalt
