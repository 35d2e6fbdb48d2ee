#pragma once

#include <tuple>

namespace basalt {

/// Makes a device current, and on leaving the caller's again. `Api` has the members of CudaApi.
template <class Api>
class DeviceScope {
 public:
  explicit DeviceScope(int device) : device_(device) {
    Api::check(Api::get_device(&callers_), "find the current device");
    if (callers_ != device_) Api::check(Api::set_device(device_), "select a device");
  }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    if (callers_ != device_) std::ignore = Api::set_device(callers_);
  }

 private:
  int device_;
  int callers_ = 0;
};

}  // namespace basalt
