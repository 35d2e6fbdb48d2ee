#include "workload.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <vector>

#include "error.hpp"
#include "parallel.hpp"

namespace basalt::bench {
namespace {

bool is_prime(Index number) {
  for (Index divisor = 2; divisor * divisor <= number; ++divisor) {
    if (number % divisor == 0) return false;
  }
  return true;
}

/// A prime, so that a member's replicas fall on every lane of a vector or warp.
Index choose_pool_size(const Rig& rig, Index count, double member_bytes) {
  auto size = static_cast<Index>(static_cast<double>(rig.method().pool_bytes) / member_bytes);
  size = std::max(size, std::min<Index>(count, 3));
  while (!is_prime(size)) --size;

  // The pool is held as inputs, as results, and on the device.
  const double bytes = member_bytes * static_cast<double>(count + 3 * size);
  const auto memory = static_cast<double>(rig.queue().device().memory_bytes);
  if (bytes > memory) {
    throw std::runtime_error(
        fmt::format("the case needs {:.3g} GB, but the device has {:.3g}", bytes / 1e9, memory / 1e9));
  }
  return size;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

}  // namespace

Workload::Workload(Rig& rig, const Problem& problem, double member_bytes, Index count)
    : rig_(&rig), problem_(problem), count_(count), pool_size_(choose_pool_size(rig, count, member_bytes)) {}

void Workload::prepare() {
  // Neighbouring seeds would give related streams, so each member's seed is itself drawn.
  std::vector<Random::result_type> seeds(pool_size_);
  std::ranges::generate(seeds, std::mt19937(pool_size_));
  for_each_member_on_all_cores(pool_size_, [&](Index source) {
    Random random(seeds[source]);
    draw(source, random);
  });
  for (UntypedOperand& operand : operands_) operand.upload_pool(rig_->queue());
  rig_->queue().sync();
}

double Workload::time(const Queue& queue, int runs) {
  return median_time([&] { run(queue); }, runs);
}

Measurement Workload::measure(const Queue& queue, int runs) {
  Measurement measurement = checked(time(queue, runs));
  const auto agrees = [&](UntypedOperand& operand) { return rig_->replicas_agree(operand.replicas()); };
  if (measurement.fault.empty() && !std::ranges::all_of(operands_, agrees)) {
    measurement.fault = "members with the same inputs have different results";
  }
  return measurement;
}

// Replicas are not compared, because a peer's bits may depend on a member's alignment.
Measurement Workload::measure(const Peer& peer, int runs) {
  const double microseconds = median_time(peer.run, runs);
  return peer.gives_result ? checked(microseconds) : Measurement{microseconds, 0, {}};
}

double Workload::median_time(const std::function<void()>& call, int runs) {
  const auto time_once = [&] {
    restore_inputs();
    return rig_->microseconds(call);
  };
  time_once();
  std::vector<double> times;
  double total = 0;
  while (std::ssize(times) < runs || total < runs * rig_->method().least_microseconds) {
    total += times.emplace_back(time_once());
  }
  return median(times);
}

Measurement Workload::checked(double microseconds) {
  Measurement measurement{.microseconds = microseconds, .error = largest_error(), .fault = {}};
  if (!(measurement.error <= tolerance())) {
    measurement.fault =
        fmt::format("the error is {:.2e}, but must be at most {:.2e}", measurement.error, tolerance());
  }
  return measurement;
}

// Each call goes on in the pool where the last one ended, so that even a batch of one sees new matrices.
void Workload::restore_inputs() {
  first_source_ = (first_source_ + count_) % pool_size_;
  for (UntypedOperand& operand : operands_) rig_->replicate(operand.replicas(), first_source_);
}

double Workload::largest_error() {
  for (UntypedOperand& operand : operands_) operand.download_results(rig_->queue());
  rig_->queue().sync();
  std::vector<double> errors(std::min(count_, pool_size_));
  for_each_member_on_all_cores(std::ssize(errors), [&](Index member) {
    errors[member] = error(member, (first_source_ + member) % pool_size_);
  });
  return std::accumulate(errors.begin(), errors.end(), 0.0, larger);
}

}  // namespace basalt::bench
