// The program's commands. Each prints its report or throws.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/types.hpp>

#include <optional>
#include <string>

#include "device_kinds.hpp"
#include "report.hpp"
#include "tiles.hpp"

namespace basalt::cli {

struct SolveOptions {
  std::string a_path;
  std::optional<std::string> b_path;
  std::optional<std::string> x_path;
  DeviceKind device = DeviceKind::Cpu;
  Index count = 1;
  bool is_tiled = false;
  TileOptions tiles{};
};

void solve(const SolveOptions& options, Style style);
void inspect(const std::string& path, Style style);
void list_devices(Style style);
/// Replaces this process. `arguments` are those of `main`.
[[noreturn]] void become_tuner(char** arguments);

}  // namespace basalt::cli
