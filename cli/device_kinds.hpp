// The kinds of device, as --device spells them.
#pragma once

#include <basalt/queue.hpp>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace basalt::cli {

/// In the order of DeviceKind.
inline const std::vector<std::string> device_names{"cpu", "cuda", "openmp", "hip"};

inline std::string to_string(DeviceKind kind) { return device_names.at(static_cast<std::size_t>(kind)); }

/// `name` is one of `device_names`.
inline DeviceKind to_device_kind(std::string_view name) {
  return static_cast<DeviceKind>(std::ranges::find(device_names, name) - device_names.begin());
}

inline Queue queue_on(DeviceKind kind, int index = Queue::current_device) {
  if (kind == DeviceKind::Cuda) return Queue::cuda(nullptr, index);
  if (kind == DeviceKind::Hip) return Queue::hip(nullptr, index);
  return kind == DeviceKind::OpenMp ? Queue::openmp(index) : Queue::cpu();
}

}  // namespace basalt::cli
