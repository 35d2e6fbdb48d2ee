// What the tests of gtsv and of band Cholesky share.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "support/device_arrays.hpp"

namespace basalt::test {

/// `is_output` is empty for an input.
Operand operand_of(std::string_view name, Precision precision, std::span<const Matrix> members,
                   std::function<bool(Index row, Index column)> is_output = {});

/// The results of `arrays`, whose members began as `members` in turn. Throws unless those that began equal
/// are so still.
std::vector<Matrix> distinct_results(const DeviceArrays& arrays, Precision precision,
                                     std::span<const Matrix> members);

/// Throws unless x has a backward error of so many roundings for each diagonal. A has `width` on either side.
void require_solution(Precision precision, const std::function<Number(Index, Index)>& a, Index width,
                      const Matrix& b, const Matrix& x, int roundings = 4);
void require_nan(const Matrix& x);

}  // namespace basalt::test
