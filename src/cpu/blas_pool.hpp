#pragma once

#include <basalt/export.h>

namespace basalt::cpu {

/// OpenBLAS on POSIX threads has one thread count for the process. It is 1 while any of these lives. The tile
/// library shares the count of them, so the class is exported.
class BASALT_API SerialBlasPool {
 public:
  SerialBlasPool();
  SerialBlasPool(const SerialBlasPool&) = delete;
  SerialBlasPool& operator=(const SerialBlasPool&) = delete;
  ~SerialBlasPool();
};

}  // namespace basalt::cpu
