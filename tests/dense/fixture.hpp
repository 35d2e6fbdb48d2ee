#pragma once

#include <functional>
#include <vector>

#include "dense/job.hpp"
#include "dense/oracle.hpp"
#include "support/fixture.hpp"
#include "support/mismatch.hpp"

namespace basalt::test::dense {

/// A call on random matrices.
struct Case {
  Form form;
  Sizes sizes;
};

using FormFilter = bool (*)(const Form&);

class DenseTest : public BackendTest {
 protected:
  using MemberCheck = std::function<void(const System& given, const System& result)>;

  /// Runs a job with every variant, and checks each member's result: by default with `require_right`.
  void check(const Job& job, const MemberCheck& check_member = {});

  /// With every variant, the listed members must end with the same outputs in both jobs, to the bit.
  void check_same_bits(const Job& first, const Job& second, const std::vector<Index>& members);

  System random_system(const Case& call);
  /// Has `distinct` members.
  Job random_job(const Case& call, Index distinct);
  /// A longer batch repeats a few members.
  void check_random(const Case& call, Index count, const Placement& placement = {});

  /// Every form that passes the filter, with each of the sizes. The back end's `share` of them is 1 in so
  /// many, and differs with the precision.
  [[nodiscard]] static std::vector<Case> cases(const std::vector<Sizes>& all_sizes, Index share,
                                               FormFilter filter = nullptr);
  /// Sizes that between them reach each schedule of each back end, with a share of the forms.
  [[nodiscard]] std::vector<Case> typical_cases(FormFilter filter = nullptr) const;

  /// Where every barrier costs a switch to each thread, only small problems are affordable.
  [[nodiscard]] bool is_slow() const { return is_emulated() || (is_openmp() && !is_on_gpu()); }
  /// Whether the `number`th of some cases falls to this precision, if each is to take 1 in `share`.
  [[nodiscard]] static bool takes(Index number, Index share);
};

}  // namespace basalt::test::dense
