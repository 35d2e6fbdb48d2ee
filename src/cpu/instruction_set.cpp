#include "cpu/instruction_set.hpp"

#include <basalt/error.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cstdlib>
#include <vector>

namespace basalt::cpu {
namespace {

#ifdef __x86_64__
// These match the compiler flags in CMakeLists.txt.
[[maybe_unused]] bool has_avx2() {
  __builtin_cpu_init();  // A caller's static initialiser may get here first.
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
         __builtin_cpu_supports("bmi2");
}

[[maybe_unused]] bool has_avx512() {
  return has_avx2() && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
         __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
}
#endif

constexpr std::array best_first{
#ifdef BASALT_HAS_AVX512
    InstructionSet{"avx512", DeviceFamily::CpuAvx512, &avx512::kernel_set, has_avx512},
#endif
#ifdef BASALT_HAS_AVX2
    InstructionSet{"avx2", DeviceFamily::CpuAvx2, &avx2::kernel_set, has_avx2},
#endif
#ifdef BASALT_HAS_BASELINE
    InstructionSet{"baseline", DeviceFamily::CpuBaseline, &baseline::kernel_set, [] { return true; }},
#endif
};

}  // namespace

const InstructionSet& choose_instruction_set() {
  const char* setting = std::getenv("BASALT_ISA");
  const std::string_view wanted = setting == nullptr ? "" : setting;
  std::vector<std::string_view> present;
  for (const InstructionSet& set : best_first) {
    if (!set.is_present()) continue;
    if (wanted.empty() || wanted == set.name) return set;
    present.push_back(set.name);
  }
  throw Error(
      Error::Kind::Unavailable,
      fmt::format(
          "Queue::cpu: BASALT_ISA = {:?}, but must be one that this processor and this build have: {}",
          wanted, fmt::join(present, ", ")));
}

}  // namespace basalt::cpu
