#include <algorithm>
#include <atomic>

#include "parallel.hpp"
#include "rig.hpp"

namespace basalt::bench {
namespace {

class CpuRig final : public Rig {
 public:
  // The pool holds more pivot choices than a branch predictor can learn.
  explicit CpuRig(int threads)
      : Rig(Queue::cpu(threads), {.pool_bytes = Index{24} << 20, .least_microseconds = 4000}),
        threads_(queue().device().processors) {}

  // The threads that will work on a member write it, which places it in their caches and memory nodes.
  void replicate(const Replicas& replicas, Index first) override {
    const Index bytes = replicas.member_bytes;
    for_each_member(threads_, replicas.count, [&](Index member) {
      const Index source = (first + member) % replicas.pool_size;
      std::copy_n(replicas.pool + source * bytes, bytes, replicas.batch + member * bytes);
    });
  }

  bool replicas_agree(const Replicas& replicas) override {
    const Index bytes = replicas.member_bytes;
    std::atomic<bool> agree = true;
    for_each_member_on_all_cores(replicas.count - replicas.pool_size, [&](Index member) {
      const std::byte* own = replicas.batch + member * bytes;
      if (!std::equal(own, own + bytes, own + replicas.pool_size * bytes)) agree = false;
    });
    return agree;
  }

  double microseconds(const std::function<void()>& call) override { return wall_microseconds(call); }

 private:
  int threads_;
};

}  // namespace

std::unique_ptr<Rig> cpu_rig(int threads) { return std::make_unique<CpuRig>(threads); }

}  // namespace basalt::bench
