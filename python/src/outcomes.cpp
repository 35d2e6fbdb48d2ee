#include "outcomes.hpp"

#include <mutex>
#include <new>
#include <span>
#include <vector>

namespace basalt::python {
namespace {

/// CUDA takes long to pin memory, and waits for the GPU to free it.
struct Spares {
  std::mutex mutex;
  std::vector<Outcomes::Sheet*> sheets;
};

Spares& spares() {
  static Spares& all = *new Spares;
  return all;
}

}  // namespace

Outcomes::Outcomes(const Place& place) : place_(place) {
  if (!place) return;
  const std::scoped_lock lock(spares().mutex);
  std::vector<Sheet*>& sheets = spares().sheets;
  if (sheets.empty()) {
    constexpr std::size_t at_once = 16;
    auto* const fresh = static_cast<Sheet*>(cuda::allocate_shared(place->device, at_once * sizeof(Sheet)));
    for (Sheet& sheet : std::span(fresh, at_once)) sheets.push_back(&sheet);
  }
  sheet_ = new (sheets.back()) Sheet{};
  sheets.pop_back();
}

// After an exception the GPU may still write to the sheet, and then no other call gets it.
Outcomes::~Outcomes() {
  if (!place_ || may_be_written_) return;
  const std::scoped_lock lock(spares().mutex);
  spares().sheets.push_back(sheet_);
}

void Outcomes::await() {
  await_gpu(place_);
  may_be_written_ = false;
}

}  // namespace basalt::python
