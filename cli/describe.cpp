// The commands that only describe: a file, or this machine.
#include "commands.hpp"
#include "matrix_market.hpp"

namespace basalt::cli {

void inspect(const std::string& path, Style style) {
  const auto [header, a] = read_matrix_market(path);
  const auto [kl, ku] = bandwidths(a);
  const Report report{{"m", a.rows},
                      {"n", a.columns},
                      {"kl", kl},
                      {"ku", ku},
                      {"nonzeros", std::ssize(a.entries)},
                      {"frobenius", static_cast<double>(frobenius_norm(a))},
                      {"format", std::string(to_string(header.format))},
                      {"field", std::string(to_string(header.field))},
                      {"symmetry", std::string(to_string(header.symmetry))}};
  print(stdout, report, style);
}

void list_devices(Style style) {
  std::vector<Report> reports;
  for (const Device& device : devices()) {
    reports.push_back({{"device", to_string(device.kind)},
                       {"index", device.index},
                       {"name", device.name},
                       {"architecture", device.architecture},
                       {"processors", device.processors},
                       {"memory_bytes", static_cast<Index>(device.memory_bytes)}});
  }
  print(stdout, reports, style);
}

}  // namespace basalt::cli
