// Case files: CSV with a header line and one benchmark case a row.
#pragma once

#include <basalt/types.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace basalt::bench {

/// Keeps 2*kl + ku + 1 within LAPACK's 32-bit integers.
inline constexpr Index largest_size = Index{1} << 29;

struct Timing {
  std::string name;
  double microseconds = 0;
};

struct Case {
  /// "file:line", for messages.
  std::string place;
  std::string routine;
  Precision precision = Precision::D;
  Index m = 0;
  Index n = 0;
  Index k = 0;
  Index kl = 0;
  Index ku = 0;
  Index nrhs = 0;
  Index batch = 0;
  std::optional<Timing> recorded_peer;
};

inline constexpr std::string_view case_header = "routine,prec,m,n,k,kl,ku,nrhs,batch";

/// Throws std::runtime_error, naming file and line, if the file is malformed.
std::vector<Case> read_cases(const std::string& path);

/// The columns of `case_header`.
std::string to_csv(const Case& row);

/// `text` as one CSV field.
std::string to_csv(std::string_view text);

}  // namespace basalt::bench
