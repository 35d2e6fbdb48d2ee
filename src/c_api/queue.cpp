#include <basalt/buffer.hpp>

#include "c_api/boundary.hpp"
#include "core/misuse.hpp"

using basalt::Queue;
using basalt::c_api::guarded;
using basalt::c_api::queue_of;

namespace {

/// Checks where a function is to put its result, which then stays null if the function fails.
template <class T>
void clear_result(std::string_view function, std::string_view argument, T** result) {
  if (result == nullptr) basalt::refuse(function, argument, "null", "point to a variable for the result");
  *result = nullptr;
}

}  // namespace

int basalt_queue_create_cpu(int threads, basalt_queue* queue) {
  return guarded({"threads", "queue"}, [&] {
    clear_result("basalt_queue_create_cpu", "queue", queue);
    *queue = new basalt_queue_object{Queue::cpu(threads)};
  });
}

int basalt_queue_create_cuda(int device, void* stream, basalt_queue* queue) {
  return guarded({"device", "stream", "queue"}, [&] {
    clear_result("basalt_queue_create_cuda", "queue", queue);
    *queue = new basalt_queue_object{Queue::cuda(stream, device)};
  });
}

int basalt_queue_create_hip(int device, void* stream, basalt_queue* queue) {
  return guarded({"device", "stream", "queue"}, [&] {
    clear_result("basalt_queue_create_hip", "queue", queue);
    *queue = new basalt_queue_object{Queue::hip(stream, device)};
  });
}

int basalt_queue_create_openmp(int device, basalt_queue* queue) {
  return guarded({"device", "queue"}, [&] {
    clear_result("basalt_queue_create_openmp", "queue", queue);
    *queue = new basalt_queue_object{Queue::openmp(device)};
  });
}

int basalt_queue_sync(basalt_queue queue) {
  return guarded({"queue"}, [&] { queue_of("basalt_queue_sync", queue).sync(); });
}

int basalt_queue_destroy(basalt_queue queue) {
  delete queue;
  return BASALT_SUCCESS;
}

int basalt_allocate(basalt_queue queue, int64_t size, void** memory) {
  return guarded({"queue", "size", "memory"}, [&] {
    clear_result("basalt_allocate", "memory", memory);
    *memory = basalt::detail::allocate(queue_of("basalt_allocate", queue), size, 1);
  });
}

int basalt_free(basalt_queue queue, void* memory) {
  return guarded({"queue", "memory"}, [&] {
    if (memory != nullptr) basalt::detail::release(queue_of("basalt_free", queue), memory);
  });
}

int basalt_copy(basalt_queue queue, const void* from, void* to, int64_t count) {
  return guarded({"queue", "from", "to", "count"},
                 [&] { basalt::detail::copy(queue_of("basalt_copy", queue), from, to, count, 1); });
}
