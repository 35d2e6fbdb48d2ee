#pragma once

namespace basalt {

/// What `make` returned the first time. It is never destroyed, since a caller's static destructor may still
/// call Basalt. Each lambda has its own value.
template <class Make>
const auto& undying(const Make& make) {
  static const auto* const value = new auto(make());
  return *value;
}

}  // namespace basalt
