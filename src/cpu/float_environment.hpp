#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace basalt::cpu {

/// While it lives, this thread keeps subnormals, rounds to nearest and takes no traps. Afterwards the caller
/// has its own modes and flags back.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

#ifdef __x86_64__
  // <cfenv> would save the x87 unit too, which takes longer than a tiny solve.
  DefaultFloatEnvironment() : callers_(_mm_getcsr()) {
    change(callers_, _MM_MASK_MASK | (callers_ & _MM_EXCEPT_MASK));
  }
  ~DefaultFloatEnvironment() { change(_mm_getcsr(), callers_); }

 private:
  static void change(unsigned from, unsigned to) {
    if (from != to) _mm_setcsr(to);
  }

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
