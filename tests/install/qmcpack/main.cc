#if __cplusplus != 201703L
#error "basalt::ompblas must leave its callers at C++17"
#endif
#include "OMPTarget/ompBLAS.hpp"

int main() {
  qmcplusplus::ompBLAS::ompBLAS_handle handle = 0;
  const double x = 3;
  double a = 1;
  qmcplusplus::ompBLAS::ger(handle, 1, 1, 2.0, &x, 1, &x, 1, &a, 1);
  return a == 19 ? 0 : 1;
}
