// The routines behind the Python functions, on column-major operands of one scalar type.
#pragma once

#include <basalt/queue.hpp>

#include <span>

#include "operand.hpp"

namespace basalt::python {

/// Cholesky has no pivots. The dense one works in the lower triangle, and the band one in the upper if ku >
/// 0.
enum class Factoring : char { Lu, Cholesky, BandLu, BandCholesky };

struct Method {
  Factoring factoring = Factoring::Lu;
  Index kl = 0;
  Index ku = 0;

  [[nodiscard]] bool is_band() const {
    return factoring == Factoring::BandLu || factoring == Factoring::BandCholesky;
  }
  [[nodiscard]] bool is_cholesky() const {
    return factoring == Factoring::Cholesky || factoring == Factoring::BandCholesky;
  }
  /// The rows that the factors have above those of the matrix.
  [[nodiscard]] Index fill_in() const { return factoring == Factoring::BandLu ? kl : 0; }
};

struct Factors {
  Method method;
  Operand a;
  Operand pivots;
};

inline std::span<Info> infos(const Operand& info) {
  return {info.member<Info>(0), static_cast<std::size_t>(info.count)};
}

/// Basalt's batched routines, or those on tiles.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Whether each member takes the whole machine.
  [[nodiscard]] virtual bool has_own_workers() const = 0;
  virtual void factor(const Queue& queue, const Factors& factors, const Operand& info) const = 0;
  virtual void substitute(const Queue& queue, Op op, const Factors& factors, const Operand& b,
                          const Operand& info) const = 0;
  /// Both of the above.
  virtual void solve(const Queue& queue, const Factors& factors, const Operand& b,
                     const Operand& info) const = 0;
  virtual void reflect(const Queue& queue, const Operand& a, const Operand& tau) const = 0;
  virtual void form_q(const Queue& queue, const Operand& a, const Operand& tau) const = 0;
  virtual void least_squares(const Queue& queue, const Operand& a, const Operand& b,
                             const Operand& info) const = 0;
};

const Engine& batched_engine();

}  // namespace basalt::python
