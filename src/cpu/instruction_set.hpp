#pragma once

#include <string_view>

#include "core/backend.hpp"
#include "cpu/kernel_set.hpp"

namespace basalt::cpu {

struct InstructionSet {
  std::string_view name;
  DeviceFamily family;
  const KernelSet* kernels;
  bool (*is_present)();
};

/// The one that BASALT_ISA names, or else the best that this processor has. Throws if BASALT_ISA is wrong.
const InstructionSet& choose_instruction_set();

}  // namespace basalt::cpu
