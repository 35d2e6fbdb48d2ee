// Basalt or ScaLAPACK, on square matrices of doubles that are spread over MPI_COMM_WORLD.
#pragma once

#include <basalt/tile/ranks.hpp>
#include <basalt/tile/runtime.hpp>

#include <memory>
#include <optional>
#include <string>

namespace basalt::bench {

struct RankCase {
  /// gemm, symm, potrf, getrf, geqrf or gelqf.
  std::string routine;
  Index n = 0;
  /// 0 leaves Basalt's tiles to the library.
  Index block = 0;
  tile::Grid grid{};

  [[nodiscard]] bool is_product() const { return routine == "gemm" || routine == "symm"; }

  /// Of matrix 0, 1 or 2: uniform in (-1, 1), but for Cholesky's diagonal.
  [[nodiscard]] double entry(int matrix, Index i, Index j) const {
    const bool is_symmetric = matrix == 0 && (routine == "potrf" || routine == "symm");
    if (is_symmetric && i < j) std::swap(i, j);
    auto bits = static_cast<std::uint64_t>((matrix * n + j) * n + i + 1);
    for (int round = 0; round < 3; ++round) bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return static_cast<double>(bits >> 11) * 0x1p-52 - 1 +
           (i == j && routine == "potrf" ? static_cast<double>(n + 1) : 0);
  }
};

/// One case. All its functions are collective.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  virtual void restore_inputs() = 0;
  virtual void run() = 0;
  /// The side of its blocks or tiles.
  [[nodiscard]] virtual Index block() const = 0;
  /// Relative, in the product of the last result with a vector.
  virtual std::optional<double> error() { return std::nullopt; }
};

std::unique_ptr<Contender> on_tiles(const RankCase& problem, const tile::Runtime& runtime);
std::unique_ptr<Contender> on_scalapack(const RankCase& problem);

}  // namespace basalt::bench
