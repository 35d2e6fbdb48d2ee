#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace basalt::cpu {

/// While it lives, this thread keeps subnormals, rounds to nearest and takes no traps. Afterwards the caller
/// has its own modes back.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

#ifdef __x86_64__
  // <cfenv> would save the x87 unit too, which takes longer than a tiny solve.
  DefaultFloatEnvironment() : callers_(_mm_getcsr()) {
    if (differs()) _mm_setcsr(default_modes);
  }
  ~DefaultFloatEnvironment() {
    if (differs()) _mm_setcsr(callers_);
  }

 private:
  static constexpr unsigned default_modes = _MM_MASK_MASK;

  [[nodiscard]] bool differs() const { return (callers_ & ~_MM_EXCEPT_MASK) != default_modes; }

  unsigned callers_;
#else
  DefaultFloatEnvironment() {
    std::fegetenv(&callers_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatEnvironment() { std::fesetenv(&callers_); }

 private:
  std::fenv_t callers_{};
#endif
};

}  // namespace basalt::cpu
