// The commands that only describe: a file, or this machine.
#include <basalt/tuning.hpp>

#include "commands.hpp"
#include "matrix_market.hpp"
#include "message.hpp"

namespace basalt::cli {
namespace {

Report describe_tuning(const TuningStatus& status, Style style) {
  using enum TuningStatus::State;
  Report report{{"tuning", status.state == InUse ? "file" : "built-in"}};
  if (!status.built_in_table.empty()) report.push_back({"tuning_table", status.built_in_table});
  if (status.path.empty()) return report;
  report.push_back({"tuning_file", style == Style::Json ? status.path : printable(status.path)});
  const std::string note = status.reason.empty() ? "" : "; " + status.reason;
  report.push_back({"tuning_state", status.state == Absent    ? "absent"
                                    : status.state == Refused ? "refused: " + status.reason
                                                              : "in use" + note});
  if (status.state == InUse) report.push_back({"tuning_rules", status.rules});
  return report;
}

}  // namespace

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
    reports.back().append_range(describe_tuning(tuning_status(queue_on(device.kind, device.index)), style));
  }
  print(stdout, reports, style);
}

}  // namespace basalt::cli
