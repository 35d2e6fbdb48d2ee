#include <basalt/buffer.hpp>

#include <algorithm>
#include <vector>

#include "rig.hpp"

namespace basalt::bench {
namespace {

/// Needs no kernel of its own, so that it serves any device. Times include the launch and the wait.
class PortableRig final : public Rig {
 public:
  explicit PortableRig(Queue queue)
      : Rig(std::move(queue), {.pool_bytes = Index{16} << 20, .least_microseconds = 0}) {}

  void replicate(const Replicas& replicas, Index first) override {
    const Index bytes = replicas.member_bytes;
    for (Index member = 0; member < replicas.count;) {
      const Index source = (first + member) % replicas.pool_size;
      const Index run = std::min(replicas.pool_size - source, replicas.count - member);
      copy(queue(), replicas.pool + source * bytes, replicas.batch + member * bytes, run * bytes);
      member += run;
    }
  }

  bool replicas_agree(const Replicas& replicas) override {
    const Index total = replicas.count * replicas.member_bytes;
    const Index period = std::min(replicas.pool_size * replicas.member_bytes, total);
    std::vector<char> first(period);
    std::vector<char> later(period);
    const auto* batch = reinterpret_cast<const char*>(replicas.batch);
    copy(queue(), batch, first.data(), period);
    queue().sync();
    for (Index start = period; start < total; start += period) {
      const Index bytes = std::min(period, total - start);
      copy(queue(), batch + start, later.data(), bytes);
      queue().sync();
      if (!std::equal(later.begin(), later.begin() + bytes, first.begin())) return false;
    }
    return true;
  }

  double microseconds(const std::function<void()>& call) override {
    const Index half = cache_flush_.size() / 2;
    copy(queue(), cache_flush_.data(), cache_flush_.data() + half, half);
    queue().sync();
    return wall_microseconds([&] {
      call();
      queue().sync();
    });
  }

 private:
  Buffer<std::byte> cache_flush_{queue(), Index{200} << 20};
};

}  // namespace

std::unique_ptr<Rig> portable_rig(Queue queue) { return std::make_unique<PortableRig>(std::move(queue)); }

std::unique_ptr<Rig> make_rig(DeviceKind device, int threads) {
  if (device == DeviceKind::Cpu) return cpu_rig(threads);
  if (device == DeviceKind::Cuda) return cuda_rig();
  return portable_rig(device == DeviceKind::Hip ? Queue::hip() : Queue::openmp());
}

}  // namespace basalt::bench
