// A Profile as text.
#include <basalt/tile/profile.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>

namespace basalt::tile {
namespace {

using Json = nlohmann::json;

struct Totals {
  Index calls = 0;
  double seconds = 0;
  double flops = 0;
  Index bytes = 0;

  void add(const Profile::Task& task) {
    ++calls;
    seconds += task.end - task.start;
    flops += task.flops;
    bytes += task.bytes_received;
  }

  [[nodiscard]] std::string columns() const {
    return fmt::format("{:>9} {:>11.3f} {:>10.1f}", calls, 1e3 * seconds,
                       seconds > 0 ? flops / seconds / 1e9 : 0);
  }
};

double megabytes(Index bytes) { return static_cast<double>(bytes) / 1e6; }

/// Bytes that are not UTF-8 become U+FFFD.
std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

/// As a terminal can show it on one line: control characters become escapes.
std::string printable(const std::string& name) {
  std::string text;
  for (const char letter : name) {
    const bool is_control = static_cast<unsigned char>(letter) < ' ' || letter == '\x7f';
    text += is_control ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
  }
  return Json::parse(dump(text));
}

std::string label_of(const Profile& profile, Index number) {
  const Profile::Worker& worker = profile.workers.at(number);
  if (worker.kind == DeviceKind::Cpu) return fmt::format("CPU {}", worker.device);
  const auto stream =
      std::count_if(profile.workers.begin(), profile.workers.begin() + number, [&](auto other) {
        return other.rank == worker.rank && other.kind == worker.kind && other.device == worker.device;
      });
  return fmt::format("GPU {}, stream {}", worker.device, stream);
}

}  // namespace

std::string to_table(const Profile& profile) {
  std::map<std::string, Totals> by_name;
  std::vector<Totals> workers(profile.workers.size());
  double flops = 0;
  for (const Profile::Task& task : profile.tasks) {
    by_name[task.name].add(task);
    workers.at(task.worker).add(task);
    flops += task.flops;
  }
  std::vector<std::pair<std::string, Totals>> kernels(by_name.begin(), by_name.end());
  std::ranges::stable_sort(kernels, std::greater{}, [](const auto& each) { return each.second.seconds; });

  std::string text =
      fmt::format("{} tasks in {:.3f} ms, {:.1f} Gflop/s\n", profile.tasks.size(), 1e3 * profile.seconds,
                  profile.seconds > 0 ? flops / profile.seconds / 1e9 : 0);
  const std::string heading = fmt::format("{:>9} {:>11} {:>10}", "calls", "busy ms", "Gflop/s");
  text += fmt::format("\n{:<26}{} {:>11}\n", "kernel", heading, "MB in");
  for (const auto& [name, totals] : kernels)
    text += fmt::format("{:<26}{} {:>11.1f}\n", printable(name), totals.columns(), megabytes(totals.bytes));
  text += fmt::format("\n{:<26}{} {:>11} {:>11}\n", "worker", heading, "MB in", "idle ms");
  for (Index number = 0; const Totals& totals : workers) {
    const Profile::Worker& worker = profile.workers[number];
    text += fmt::format("{:<26}{} {:>11.1f} {:>11.3f}\n",
                        fmt::format("rank {} {}", worker.rank, label_of(profile, number++)), totals.columns(),
                        megabytes(totals.bytes + worker.bytes_in),
                        1e3 * std::max(profile.seconds - totals.seconds, 0.0));
  }
  if (!profile.links.empty()) text += fmt::format("\n{:<36}{:>11}\n", "link", "MB");
  for (const Profile::Link& link : profile.links)
    text += fmt::format("{:<36}{:>11.1f}\n", link.from + " to " + link.to, megabytes(link.bytes));
  return text;
}

std::string to_timeline(const Profile& profile) {
  std::string events;
  const auto add = [&](const Json& event) { events += (events.empty() ? "\n" : ",\n") + dump(event); };
  for (Index number = 0; const Profile::Worker& worker : profile.workers) {
    const auto name = [&](const char* kind, const std::string& label) {
      add({{"ph", "M"},
           {"name", kind},
           {"pid", worker.rank},
           {"tid", number + 1},
           {"args", {{"name", label}}}});
    };
    if (number == 0 || profile.workers[number - 1].rank != worker.rank)
      name("process_name", fmt::format("rank {}", worker.rank));
    name("thread_name", label_of(profile, number));
    ++number;
  }
  for (Index number = 0; const Profile::Task& task : profile.tasks) {
    add({{"ph", "X"},
         {"name", task.name},
         {"pid", profile.workers.at(task.worker).rank},
         // Perfetto takes thread 0 for the kernel's idle one.
         {"tid", task.worker + 1},
         {"ts", 1e6 * task.start},
         {"dur", 1e6 * (task.end - task.start)},
         {"args", {{"task", number++}, {"flops", task.flops}, {"bytes received", task.bytes_received}}}});
  }
  return fmt::format("{{\"traceEvents\": [{}\n]}}\n", events);
}

std::string to_graph(const Profile& profile) {
  std::string text = "digraph tasks {\n  node [shape=box, style=filled, colorscheme=set312];\n";
  for (Index number = 0; const Profile::Task& task : profile.tasks) {
    // Graphviz reads quotes and backslashes as JSON does, and an ampersand as HTML does.
    std::string label;
    for (const char letter : dump(printable(task.name)))
      label += letter == '&' ? "&amp;" : std::string(1, letter);
    const int rank = profile.workers.at(task.worker).rank;
    text += fmt::format("  {} [label={}, fillcolor={}];\n", number, label, rank % 12 + 1);
    for (const Index earlier : task.after) text += fmt::format("  {} -> {};\n", earlier, number);
    ++number;
  }
  return text + "}\n";
}

}  // namespace basalt::tile
