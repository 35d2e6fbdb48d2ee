// Where the time went, between Runtime::start_profile and Runtime::finish_profile.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/tile/view.hpp>

#include <span>
#include <string>
#include <vector>

namespace basalt::tile {

/// Of all ranks. Times are in seconds from its start.
struct Profile {
  struct Worker {
    int rank = 0;
    DeviceKind kind = DeviceKind::Cpu;
    /// The core or the GPU, which has several workers.
    int device = 0;
    /// What StarPU copied into the memory that it works in, which it may share with others.
    Index bytes_in = 0;
    /// Of a GPU: its memory, and the bytes a second that reach it from the host.
    Index memory_bytes = 0;
    double link_speed = 0;
  };

  struct Task {
    std::string name;
    /// Among `workers`.
    Index worker = 0;
    double start = 0;
    double end = 0;
    /// Operations on real numbers.
    double flops = 0;
    /// What other ranks sent for it.
    Index bytes_received = 0;
    /// Of its matrices.
    std::vector<Shape> shapes{};
    Element element = Element::D;
    /// The tasks that it waited for, among `tasks`.
    std::vector<Index> after{};
  };

  /// What went from one memory to another, or from one rank to another.
  struct Link {
    std::string from;
    std::string to;
    Index bytes = 0;
  };

  double seconds = 0;
  std::vector<Worker> workers;
  /// In the order of their submission.
  std::vector<Task> tasks;
  std::vector<Link> links;
};

/// Calls, time, speed and traffic, by kernel, by worker and by link.
BASALT_API std::string to_table(const Profile& profile);
/// In the Chrome trace format, which Perfetto opens.
BASALT_API std::string to_timeline(const Profile& profile);
/// In Graphviz's language.
BASALT_API std::string to_graph(const Profile& profile);
/// The file that RuntimeOptions::model names.
BASALT_API std::string to_model(std::span<const Profile> profiles);

}  // namespace basalt::tile
