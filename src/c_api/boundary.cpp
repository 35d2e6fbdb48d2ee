#include "c_api/boundary.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <new>

#include "core/misuse.hpp"

namespace basalt::c_api {
namespace {

/// Of fixed size, so that running out of memory can be reported too.
thread_local std::array<char, 1024> last_error{};

int report(int code, const char* message) noexcept {
  static_cast<void>(std::snprintf(last_error.data(), last_error.size(), "%s", message));
  return code;
}

int code_of(const Error& error, Parameters parameters) {
  switch (error.kind()) {
    case Error::Kind::OutOfMemory:
      return BASALT_ERROR_OUT_OF_MEMORY;
    case Error::Kind::Unavailable:
      return BASALT_ERROR_UNAVAILABLE;
    case Error::Kind::DeviceFailure:
      return BASALT_ERROR_DEVICE_FAILURE;
    case Error::Kind::BadArgument:
      break;
  }
  const auto* const bad = std::find(parameters.begin(), parameters.end(), error.argument());
  return bad == parameters.end() ? BASALT_ERROR_OTHER : -static_cast<int>(bad - parameters.begin() + 1);
}

}  // namespace

int report_exception(Parameters parameters) noexcept {
  try {
    throw;
  } catch (const Error& error) {
    return report(code_of(error, parameters), error.what());
  } catch (const std::bad_alloc&) {
    return report(BASALT_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const std::exception& error) {
    return report(BASALT_ERROR_OTHER, error.what());
  } catch (...) {
    return report(BASALT_ERROR_OTHER, "an unknown exception was thrown");
  }
}

const Queue& queue_of(std::string_view function, basalt_queue handle) {
  if (handle == nullptr) refuse(function, "queue", "null", "come from a basalt_queue_create function");
  return handle->queue;
}

}  // namespace basalt::c_api

const char* basalt_last_error() { return basalt::c_api::last_error.data(); }
