// From RuntimeOptions to what StarPU reads as it starts.
#pragma once

#include <basalt/tile/runtime.hpp>

#include <fmt/format.h>

#include <cstdlib>
#include <ranges>

#include "tile/runtime/allotment.hpp"

namespace basalt::tile {

/// Several of StarPU's settings exist only as environment variables. They are put back once it has read them.
class Settings {
 public:
  Settings() = default;
  Settings(const Settings&) = delete;
  Settings& operator=(const Settings&) = delete;
  ~Settings() {
    for (const auto& [name, former] : changed_ | std::views::reverse)
      former ? setenv(name, former->c_str(), 1) : unsetenv(name);
  }

  template <class Value>
  void force(const char* name, const std::optional<Value>& value) {
    if (!value) return;
    const char* const former = std::getenv(name);
    changed_.emplace_back(name, former == nullptr ? std::nullopt : std::optional<std::string>(former));
    setenv(name, fmt::to_string(*value).c_str(), 1);
  }

  void prefer(const char* name, const std::string& value) {
    if (std::getenv(name) == nullptr) force(name, std::optional(value));
  }

 private:
  std::vector<std::pair<const char*, std::optional<std::string>>> changed_;
};

/// Throws if an option is wrong.
void choose(Settings& settings, const RuntimeOptions& options, const Allotment& allotment);

std::string describe_idle_hardware();

}  // namespace basalt::tile
