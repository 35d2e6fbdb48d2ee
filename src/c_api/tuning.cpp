#include <basalt/tuning.h>
#include <basalt/tuning.hpp>

#include <cctype>

#include "c_api/boundary.hpp"
#include "core/misuse.hpp"

namespace basalt::c_api {
namespace {

constexpr std::string_view function = "basalt_band_variant";

Routine band_routine(const char* name) {
  for (const Routine routine : {Routine::Gbtrf, Routine::Gbtrs, Routine::Gbsv}) {
    if (name != nullptr && to_string(routine) == name) return routine;
  }
  refuse(function, "routine", name == nullptr ? "null" : fmt::format("{:?}", std::string_view(name)),
         "be gbtrf, gbtrs or gbsv");
}

}  // namespace
}  // namespace basalt::c_api

int basalt_band_variant(basalt_queue queue, const char* routine, char precision, int64_t m, int64_t n,
                        int64_t kl, int64_t ku, int64_t nrhs, int64_t count, basalt_variant* variant) {
  namespace c_api = basalt::c_api;
  return c_api::guarded(
      {"queue", "routine", "precision", "m", "n", "kl", "ku", "nrhs", "count", "variant"}, [&] {
        const basalt::Queue& own = c_api::queue_of(c_api::function, queue);
        const auto letter =
            static_cast<basalt::Precision>(std::tolower(static_cast<unsigned char>(precision)));
        const basalt::Variant found =
            band_variant(own, c_api::band_routine(routine), letter, m, n, kl, ku, nrhs, count);
        if (variant == nullptr) {
          basalt::refuse(c_api::function, "variant", "null", "point to a variable for the result");
        }
        *variant = {{}, found.threads, found.members, found.block, found.rows};
        found.kernel.copy(variant->kernel, sizeof(variant->kernel) - 1);
      });
}
