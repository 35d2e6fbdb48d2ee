// libFuzzer's entry point: any bytes are refused with a reason, or give rules that name only known variants.
#include <basalt/error.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "tuning/tuned_rules.hpp"
#include "validity.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace tuning = basalt::tuning;
  using basalt::cli::is_harmless;
  static constexpr std::array known{tuning::general, basalt::Variant{.kernel = "lanes", .block = 128}};
  try {
    const tuning::TunedRules rules(tuning::parse({reinterpret_cast<const char*>(data), size}), known);
    if (!is_harmless(rules.passed_over())) std::abort();
    for (const basalt::Index count : {1, 1000, 1'000'000'000}) {
      for (const tuning::Rule& rule : rules.for_problem({.count = count})) {
        if (!std::ranges::contains(known, rule.variant) &&
            !std::ranges::contains(tuning::composed_variants, rule.variant))
          std::abort();
      }
    }
  } catch (const basalt::Error& error) {
    if (!is_harmless(error.what())) std::abort();
  }
  return 0;
}
