#include "tile/model.hpp"

#include <basalt/error.hpp>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <fstream>
#include <ranges>
#include <set>

namespace basalt::tile {
namespace {

using Json = nlohmann::json;

constexpr int format_version = 1;

/// Tasks on one GPU overlap, so each is charged an equal share of every moment that it ran in.
std::vector<double> charged_seconds(const Profile& profile) {
  std::map<std::tuple<int, DeviceKind, Index>, std::vector<std::pair<double, Index>>> events_by_device;
  for (Index number = 0; const Profile::Task& task : profile.tasks) {
    const Profile::Worker& worker = profile.workers.at(task.worker);
    auto& events = events_by_device[{worker.rank, worker.kind, worker.device}];
    events.emplace_back(task.start, number);
    events.emplace_back(task.end, number++);
  }
  std::vector<double> charged(profile.tasks.size());
  for (auto& [device, events] : events_by_device) {
    std::ranges::sort(events);
    std::set<Index> running;
    for (double latest = 0; const auto& [time, number] : events) {
      for (const Index each : running) charged[each] += (time - latest) / static_cast<double>(running.size());
      if (running.erase(number) == 0) running.insert(number);
      latest = time;
    }
  }
  return charged;
}

Json machine_of(const Profile& profile) {
  int cpu_workers = 0;
  std::set<int> gpus;
  Profile::Worker gpu;
  for (const Profile::Worker& worker : profile.workers) {
    if (worker.rank != 0) continue;
    if (worker.kind == DeviceKind::Cpu) {
      ++cpu_workers;
    } else {
      gpus.insert(worker.device);
      gpu = worker;
    }
  }
  return {{"cpu_workers", cpu_workers},
          {"gpus", gpus.size()},
          {"gpu_memory", gpu.memory_bytes},
          {"host_link", std::round(gpu.link_speed)},
          {"gpu_link", std::round(gpu.link_speed)}};
}

void require(bool holds, const char* rule) {
  if (!holds) throw std::invalid_argument(rule);
}

double amount(const Json& value) {
  require(value.is_number() && value >= 0 && value <= 0x1p60, "each number must be from 0 to 2^60");
  return value;
}

int count(const Json& value, int least) {
  require(value.is_number_integer() && value >= least && value <= 1 << 16,
          "cpu_workers or gpus is out of range");
  return value;
}

Model parse(const Json& file) {
  require(file.at("format") == format_version, "its format is not 1, the one that this version reads");
  const Json& machine = file.at("machine");
  Model model{count(machine.at("cpu_workers"), 1),
              count(machine.at("gpus"), 0),
              static_cast<Index>(amount(machine.at("gpu_memory"))),
              amount(machine.at("host_link")),
              amount(machine.at("gpu_link")),
              {}};
  for (const Json& task : file.at("tasks")) {
    const auto [name, element, device] = std::array<std::string, 3>{task.at(0), task.at(1), task.at(2)};
    require(element.size() == 1 && std::string_view("sdczi").contains(element),
            "a type must be s, d, c, z or i");
    require(device == "cpu" || device == "cuda", "a device must be cpu or cuda");
    Model::Sample sample{{}, amount(task.at(4)), amount(task.at(5))};
    for (const Json& shape : task.at(3))
      sample.shapes.push_back(
          {static_cast<Index>(amount(shape.at(0))), static_cast<Index>(amount(shape.at(1)))});
    model
        .samples[{name, static_cast<Element>(element.front()),
                  device == "cpu" ? DeviceKind::Cpu : DeviceKind::Cuda}]
        .push_back(std::move(sample));
  }
  return model;
}

}  // namespace

std::string to_model(std::span<const Profile> profiles) {
  const auto dump = [](const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  };
  // By all of a row but its time.
  std::map<Json, std::pair<double, int>> sums;
  for (const Profile& profile : profiles) {
    const std::vector<double> charged = charged_seconds(profile);
    for (Index number = 0; const Profile::Task& task : profile.tasks) {
      Json shapes = Json::array();
      for (const Shape& shape : task.shapes) shapes.push_back({shape.rows, shape.columns});
      const char* const device = profile.workers[task.worker].kind == DeviceKind::Cpu ? "cpu" : "cuda";
      auto& [seconds, calls] = sums[{task.name, std::string(1, static_cast<char>(task.element)), device,
                                     shapes, std::llround(task.flops)}];
      seconds += charged[number++];
      ++calls;
    }
  }
  std::string rows;
  for (const auto& [key, sum] : sums) {
    Json row = key;
    row.push_back(std::round(1e7 * sum.first / sum.second) / 1e7);
    rows += (rows.empty() ? "\n" : ",\n") + dump(row);
  }
  return fmt::format("{{\"format\": {},\n\"machine\": {},\n\"tasks\": [{}\n]}}\n", format_version,
                     dump(machine_of(profiles.empty() ? Profile{} : profiles.front())), rows);
}

Model Model::read(const std::string& path) {
  try {
    std::ifstream file(path);
    require(file.is_open(), std::strerror(errno));
    return parse(Json::parse(file));
  } catch (const std::exception& fault) {
    throw Error(Error::Kind::BadArgument,
                fmt::format("Runtime: the model {} cannot be read: {}", path, fault.what()), "model");
  }
}

std::vector<const Model::Sample*> Model::nearest(const Kernel& kernel, std::span<const Shape> shapes) const {
  const auto found = samples.find(kernel);
  if (found == samples.end()) return {};
  const auto gap = [](Index a, Index b) {
    return std::abs(std::log(static_cast<double>(a + 1) / static_cast<double>(b + 1)));
  };
  std::vector<std::pair<double, const Sample*>> by_distance;
  for (const Sample& sample : found->second) {
    if (sample.shapes.size() != shapes.size()) continue;
    double distance = 0;
    for (std::size_t i = 0; i < shapes.size(); ++i)
      distance +=
          gap(sample.shapes[i].rows, shapes[i].rows) + gap(sample.shapes[i].columns, shapes[i].columns);
    if (distance == 0) return {&sample};
    by_distance.emplace_back(distance, &sample);
  }
  std::ranges::sort(by_distance);
  return by_distance | std::views::take(3) | std::views::values | std::ranges::to<std::vector>();
}

}  // namespace basalt::tile
