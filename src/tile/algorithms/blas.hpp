// The tiled BLAS without its checks, for other algorithms to build on.
#pragma once

#include <basalt/tile/task.hpp>

namespace basalt::tile {

/// What a part of an algorithm passes on to its tasks.
struct Urgency {
  Index priority = 0;
  /// Of the tasks on the output's first tile alone.
  bool is_critical = false;
  /// How many such parts run side by side. The fewer, the more a long sum is shared out.
  Index siblings = 1;
  /// Where its tasks run, if not with their outputs.
  std::optional<int> rank{};

  [[nodiscard]] TaskOptions of(bool is_first) const {
    return {.priority = static_cast<int>(priority), .is_critical = is_critical && is_first, .rank = rank};
  }
};

/// For work on block column j at step k of a factorisation. The next panel must never wait.
inline Urgency in_factorisation(Index k, Index j, Index siblings = 1) {
  constexpr Index lead = 1 << 20;
  return {.priority = (j <= k + 1 ? lead : 0) - k - j,
          .is_critical = j <= k + 1,
          .siblings = j <= k + 1 ? 1 : siblings};
}

void set_tiles(const Urgency& urgency, Number off_diagonal, Number diagonal, const Matrix<>& b);
void add_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, Number beta, const Matrix<>& b);
inline void copy_tiles(const Urgency& urgency, const Matrix<>& a, const Matrix<>& b) {
  add_tiles(urgency, 1, a, 0, b);
}

/// C = alpha A B + beta C. One of A and B may have a structure.
void multiply_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, const Matrix<>& b, Number beta,
                    const Matrix<>& c);
/// herk or syrk, by the structure of C.
void add_gram_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, Number beta, const Matrix<>& c);

/// On the left side.
void trmm_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, const Matrix<>& b);
void trsm_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, const Matrix<>& b);

}  // namespace basalt::tile
