#include "structured/support.hpp"

#include <algorithm>
#include <utility>

#include "support/mismatch.hpp"

namespace basalt::test {

Operand operand_of(std::string_view name, Precision precision, std::span<const Matrix> members,
                   std::function<bool(Index row, Index column)> is_output) {
  const Matrix& first = members.front();
  Operand operand{
      name, Arithmetic(precision).element_bytes, first.rows(), first.columns(), {}, std::move(is_output)};
  for (const Matrix& member : members) operand.members.push_back(member.encode(precision));
  return operand;
}

std::vector<Matrix> distinct_results(const DeviceArrays& arrays, Precision precision,
                                     std::span<const Matrix> members) {
  const std::vector<Bytes> all = arrays.download();
  std::vector<Matrix> results;
  for (std::size_t member = 0; member < all.size(); ++member) {
    Matrix result = members.front();
    result.decode(precision, all[member]);
    if (member < members.size()) results.push_back(result);
    require(identical(result, results[member % members.size()]),
            "member {} differs from one that began equal", member);
  }
  return results;
}

void require_solution(Precision precision, const std::function<Number(Index, Index)>& a, Index width,
                      const Matrix& b, const Matrix& x, int roundings) {
  // Wide enough for the products of numbers near overflow and underflow.
  using Wide = std::complex<long double>;
  const auto size = [](Wide value) { return std::abs(value.real()) + std::abs(value.imag()); };
  const Index n = b.rows();
  for (Index rhs = 0; rhs < b.columns(); ++rhs) {
    long double residual = 0;
    long double a_norm = 0;
    long double x_norm = 0;
    for (Index i = 0; i < n; ++i) {
      Wide rest = b(i, rhs);
      long double row_sum = 0;
      for (Index j = std::max<Index>(i - width, 0); j <= std::min(i + width, n - 1); ++j) {
        rest -= Wide(a(i, j)) * Wide(x(j, rhs));
        row_sum += size(a(i, j));
      }
      require(std::isfinite(size(rest)), "row {} of solution {} is not finite", i, rhs);
      residual = std::max(residual, size(rest));
      a_norm = std::max(a_norm, row_sum);
      x_norm = std::max(x_norm, size(x(i, rhs)));
    }
    const long double bound =
        static_cast<long double>(roundings * (2 * width + 1)) * Arithmetic(precision).epsilon;
    require(residual <= bound * a_norm * x_norm, "solution {} has a backward error of {}", rhs,
            static_cast<double>(residual / (a_norm * x_norm)));
  }
}

void require_nan(const Matrix& x) {
  require(std::ranges::all_of(x.entries(), [](Number entry) { return std::isnan(entry.real()); }),
          "the solution of a member that failed is not all NaN");
}

}  // namespace basalt::test
