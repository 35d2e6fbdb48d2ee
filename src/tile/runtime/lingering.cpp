#include "tile/runtime/lingering.hpp"

#include <starpu.h>

#include <condition_variable>
#include <mutex>

namespace basalt::tile::lingering {
namespace {

struct Account {
  std::mutex mutex;
  std::condition_variable has_shrunk;
  Index bytes = 0;
};

Account& account() {
  static auto* const only = new Account;
  return *only;
}

void change_by(Index bytes) {
  const std::scoped_lock lock(account().mutex);
  account().bytes += bytes;
  if (bytes < 0) account().has_shrunk.notify_all();
}

void forget(void* untyped) {
  auto* const tile = static_cast<Handle>(untyped);
  change_by(-static_cast<Index>(starpu_data_get_size(tile)));
  starpu_data_release_on_node(tile, STARPU_ACQUIRE_NO_NODE);
}

}  // namespace

void add(Handle tile) {
  change_by(static_cast<Index>(starpu_data_get_size(tile)));
  starpu_data_acquire_on_node_cb(tile, STARPU_ACQUIRE_NO_NODE, STARPU_W, forget, tile);
  starpu_data_unregister_submit(tile);
}

void await_at_most(Index bytes) {
  std::unique_lock lock(account().mutex);
  account().has_shrunk.wait(lock, [&] { return account().bytes <= bytes; });
}

}  // namespace basalt::tile::lingering
