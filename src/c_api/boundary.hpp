// Where C calls enter C++: handles become objects, and exceptions become results.
#pragma once

#include <basalt/basalt.h>
#include <basalt/queue.hpp>

#include <initializer_list>
#include <string_view>

struct basalt_queue_object {
  basalt::Queue queue;
};

namespace basalt::c_api {

/// A C function's parameters, in order.
using Parameters = std::initializer_list<const char*>;

/// Records the exception that is being handled as the thread's last error, and returns its code. It is
/// exported for the tile library.
BASALT_API int report_exception(Parameters parameters) noexcept;

template <class Body>
int guarded(Parameters parameters, const Body& body) noexcept {
  try {
    body();
    return BASALT_SUCCESS;
  } catch (...) {
    return report_exception(parameters);
  }
}

const Queue& queue_of(std::string_view function, basalt_queue handle);

}  // namespace basalt::c_api
