#include "tile/runtime/recorder.hpp"

#include <fmt/format.h>
#include <starpu.h>

#include <algorithm>

#include "tile/runtime/gpu.hpp"
#include "tile/runtime/wire.hpp"

namespace basalt::tile {

template <>
struct WireFields<Profile::Task> {
  static auto of(auto& task) {
    return std::tie(task.name, task.worker, task.start, task.end, task.flops, task.bytes_received,
                    task.shapes, task.element);
  }
};

template <>
struct WireFields<Profile::Link> {
  static auto of(auto& link) { return std::tie(link.from, link.to, link.bytes); }
};

template <>
struct WireFields<Profile> {
  static auto of(auto& all) { return std::tie(all.seconds, all.workers, all.tasks, all.links); }
};

namespace {

std::string name_of_memory(int node, int rank) {
  const starpu_node_kind kind = starpu_node_get_kind(node);
  if (kind == STARPU_CUDA_RAM) return fmt::format("rank {} GPU {}", rank, starpu_memory_node_get_devid(node));
  return fmt::format("rank {} {}", rank, kind == STARPU_DISK_RAM ? "disk" : "host");
}

}  // namespace

Recorder::Recorder(std::vector<Index> bytes_sent)
    : former_status_(starpu_profiling_status_set(STARPU_PROFILING_ENABLE)),
      start_(starpu_timing_now()),
      bytes_sent_before_(std::move(bytes_sent)) {}

Recorder::~Recorder() { starpu_profiling_status_set(former_status_); }

void Recorder::note_order(Index number, std::span<const Piece> pieces) {
  std::vector<Index> earlier;
  for (const Piece& piece : pieces) {
    Users& users = users_[{piece.storage->serial_number(), piece.tile}];
    if (users.writer && (piece.access == Access::Read || users.readers.empty()))
      earlier.push_back(*users.writer);
    if (piece.access == Access::Read) {
      users.readers.push_back(number);
    } else {
      earlier.append_range(users.readers);
      users = {number, {}};
    }
  }
  std::erase(earlier, number);
  std::ranges::sort(earlier);
  predecessors_[number].assign(earlier.begin(), std::ranges::unique(earlier).begin());
}

void Recorder::note_completion(Index number, Profile::Task task) {
  starpu_profiling_task_info* const measured = starpu_task_get_current()->profiling_info;
  // A caller who shares StarPU may have switched its profiling off.
  if (measured == nullptr) return;
  task.worker = measured->workerid;
  task.start = (starpu_timing_timespec_to_us(&measured->start_time) - start_) / 1e6;
  task.end = (starpu_timing_timespec_to_us(&measured->end_time) - start_) / 1e6;
  const std::scoped_lock lock(mutex_);
  own_.profile.tasks.push_back(std::move(task));
  own_.numbers.push_back(number);
}

void Recorder::add_workers_and_links(int rank, const std::deque<StarpuWorker>& workers,
                                     std::span<const Index> bytes_sent) {
  std::map<Index, Index> bytes_into_node;
  for (int bus = 0; bus < starpu_bus_get_count(); ++bus) {
    starpu_profiling_bus_info measured{};
    starpu_bus_get_profiling_info(bus, &measured);
    const auto bytes = static_cast<Index>(measured.transferred_bytes);
    if (bytes == 0) continue;
    const int to = starpu_bus_get_dst(bus);
    bytes_into_node[to] += bytes;
    own_.profile.links.push_back(
        {name_of_memory(starpu_bus_get_src(bus), rank), name_of_memory(to, rank), bytes});
  }
  for (std::size_t peer = 0; peer < bytes_sent.size(); ++peer) {
    if (const Index bytes = bytes_sent[peer] - bytes_sent_before_[peer]; bytes > 0)
      own_.profile.links.push_back({fmt::format("rank {}", rank), fmt::format("rank {}", peer), bytes});
  }
  for (const StarpuWorker& worker : workers) {
    const unsigned node = starpu_worker_get_memory_node(worker.number());
    const bool is_gpu = worker.kind() == DeviceKind::Cuda && worker.is_usable();
    own_.profile.workers.push_back({rank, worker.kind(), worker.device(), bytes_into_node[node],
                                    is_gpu ? static_cast<Index>(gpu::memory_of(worker.device())) : 0,
                                    is_gpu ? 1e6 * starpu_transfer_bandwidth(STARPU_MAIN_RAM, node) : 0});
  }
}

Profile Recorder::finish(const Cluster* cluster, const std::deque<StarpuWorker>& workers,
                         std::span<const Index> bytes_sent) {
  own_.profile.seconds = (starpu_timing_now() - start_) / 1e6;
  add_workers_and_links(cluster == nullptr ? 0 : cluster->network().rank(), workers, bytes_sent);
  std::vector<Part> parts;
  if (cluster == nullptr) {
    parts.push_back(std::move(own_));
  } else {
    for (const std::string& message :
         cluster->exchange(Cluster::Purpose::Profile, to_wire(own_.profile, own_.numbers))) {
      Part& part = parts.emplace_back();
      from_wire(message, part.profile, part.numbers);
    }
  }
  return merged(std::move(parts));
}

Profile Recorder::merged(std::vector<Part> parts) const {
  Profile all;
  std::multimap<Index, Profile::Task*> by_number;
  for (auto& [profile, numbers] : parts) {
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      profile.tasks[i].worker += std::ssize(all.workers);
      by_number.emplace(numbers[i], &profile.tasks[i]);
    }
    all.seconds = std::max(all.seconds, profile.seconds);
    all.workers.append_range(profile.workers);
    all.links.append_range(profile.links);
  }
  // A submission's own task completes last, after those that clear its new tiles.
  std::map<Index, Index> places;
  for (auto each = by_number.begin(); each != by_number.end();) {
    const auto [number, first] = std::pair(each->first, std::ssize(all.tasks));
    for (; each != by_number.end() && each->first == number; ++each)
      all.tasks.push_back(std::move(*each->second));
    const Index last = places[number] = std::ssize(all.tasks) - 1;
    std::vector<Index>& after = all.tasks.back().after;
    if (const auto found = predecessors_.find(number); found != predecessors_.end()) {
      for (const Index earlier : found->second) {
        if (places.contains(earlier)) after.push_back(places[earlier]);
      }
    }
    for (Index helper = first; helper < last; ++helper) after.push_back(helper);
  }
  return all;
}

}  // namespace basalt::tile
