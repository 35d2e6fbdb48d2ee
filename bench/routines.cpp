#include <fmt/core.h>

#include <map>
#include <stdexcept>
#include <string_view>

#include "band_workloads.hpp"
#include "blas_workload.hpp"
#include "delayed_update.hpp"
#include "dense_workload.hpp"
#include "structured_workloads.hpp"
#include "workload.hpp"

namespace basalt::bench {
namespace {

template <template <class> class Routine>
std::unique_ptr<Workload> make(Rig& rig, const Case& row, Op op) {
  return with_scalar(row.precision, [&]<class T>() -> std::unique_ptr<Workload> {
    return std::make_unique<Routine<T>>(rig, row, op);
  });
}

}  // namespace

std::unique_ptr<Workload> make_workload(Rig& rig, const Case& row, Op op) {
  static const std::map<std::string_view, std::unique_ptr<Workload> (*)(Rig&, const Case&, Op)> routines{
      {"delayed_update", make_delayed_update},
      {"gbtrf", make<Gbtrf>},
      {"gbtrs", make<Gbtrs>},
      {"gbsv", make<Gbsv>},
  };
  if (const auto blas = to_blas_case(row)) return make_blas_workload(rig, *blas);
  if (const auto dense = to_dense_case(row)) return make_dense_workload(rig, *dense);
  if (auto structured = make_structured_workload(rig, row)) return structured;
  const auto found = routines.find(row.routine);
  if (found == routines.end()) throw std::invalid_argument(fmt::format("no routine '{}'", row.routine));
  return found->second(rig, row, op);
}

}  // namespace basalt::bench
