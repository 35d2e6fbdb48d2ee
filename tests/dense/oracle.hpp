// Each check throws a Mismatch.
#pragma once

#include "dense/system.hpp"
#include "support/tabulate.hpp"

namespace basalt::test::dense {

/// Checks every output of a call on `given`, against LAPACK and against the definitions. Where `info` was
/// left out, `result` has the expected one.
void require_right(Precision precision, const Form& form, const System& given, const System& result);

void require_pivots_in_range(const System& factors);
void require_unitary(Precision precision, bool is_lq, const System& factors);
void require_all_nan(const Matrix& x);
/// As numbers, since a zero may have either sign.
void require_equal(std::string_view name, const Matrix& found, const Matrix& wanted);

}  // namespace basalt::test::dense
