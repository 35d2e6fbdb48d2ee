// Checks a dense result by its product with one vector, in time proportional to its entries.
#pragma once

#include <complex>
#include <span>

#include "dense_case.hpp"

namespace basalt::bench {

/// An array of any scalar type, read as complex doubles.
class Values {
 public:
  template <class T>
  Values(std::span<T> values)
      : data_(values.data()), size_(std::ssize(values)), precision_(precision_of<std::remove_const_t<T>>) {}

  [[nodiscard]] Index size() const { return size_; }
  std::complex<double> operator[](Index i) const {
    return with_scalar(precision_,
                       [&]<class T>() { return std::complex<double>(static_cast<const T*>(data_)[i]); });
  }

 private:
  const void* data_;
  Index size_;
  Precision precision_;
};

/// A member's arrays before or after a call.
struct DenseMember {
  Values a;
  Values b;
  Values tau;
  std::span<const Pivot> pivots;
};

/// `given.a` is A itself also where the routine takes its LU or Cholesky factors.
double dense_error(const DenseCase& dense, const DenseMember& given, const DenseMember& result);

/// For gemm without transposes, and symm on the left with the lower triangle.
double product_error(const BlasCase& blas, const Values& a, const Values& b, const Values& c,
                     const Values& result);

}  // namespace basalt::bench
