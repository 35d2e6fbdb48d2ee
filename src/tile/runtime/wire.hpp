// Values as bytes, between the ranks of one program.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <tuple>

namespace basalt::tile {

/// For a struct that cannot be copied as bytes: `of(value)` ties the members that travel.
template <class T>
struct WireFields;

template <class T>
void append_to_wire(std::string& wire, const T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    wire.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else if constexpr (requires { value.size(); }) {
    append_to_wire(wire, value.size());
    for (const auto& each : value) append_to_wire(wire, each);
  } else {
    std::apply([&](const auto&... each) { (append_to_wire(wire, each), ...); }, WireFields<T>::of(value));
  }
}

template <class T>
void take_from_wire(std::string_view& wire, T& value) {
  if constexpr (std::is_trivially_copyable_v<T>) {
    std::memcpy(static_cast<void*>(&value), wire.data(), sizeof value);
    wire.remove_prefix(sizeof value);
  } else if constexpr (requires { value.size(); }) {
    std::size_t size = 0;
    take_from_wire(wire, size);
    value.resize(size);
    for (auto& each : value) take_from_wire(wire, each);
  } else {
    std::apply([&](auto&... each) { (take_from_wire(wire, each), ...); }, WireFields<T>::of(value));
  }
}

std::string to_wire(const auto&... values) {
  std::string wire;
  (append_to_wire(wire, values), ...);
  return wire;
}

void from_wire(std::string_view wire, auto&... values) { (take_from_wire(wire, values), ...); }

}  // namespace basalt::tile
