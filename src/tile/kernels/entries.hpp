// Moving and setting the entries of blocks, on a worker's device.
#pragma once

#include <basalt/tile/block.hpp>
#include <basalt/views.hpp>

#include <span>

#include "tile/kernels/sweep.hpp"

namespace basalt::tile {

/// Pivots are moved as floats.
inline Precision precision_for(Element element) {
  return element == Element::Int32 ? Precision::S : static_cast<Precision>(element);
}

/// As the batched routines take it: without its transposition, conjugation and structure.
template <class T>
MatrixBatch<T> stored(const Block& block) {
  const bool is_turned = block.window().is_transposed;
  return {single(static_cast<T*>(block.address())), is_turned ? block.columns() : block.rows(),
          is_turned ? block.rows() : block.columns(), block.ld()};
}

Entries entries_of(const Block& block);
/// The diagonal of a square block, as a column.
Entries diagonal_of(const Block& block);
void run(Worker& worker, Element element, const Sweep& sweep);

/// Plain and uninitialised, with the element of `model`.
Block scratch_block(Worker& worker, const Block& model, Index rows, Index columns);

void fill(Worker& worker, Number off_diagonal, Number diagonal, const Block& b);
void spoil(Worker& worker, const Block& b);
/// B = alpha A + beta B.
void combine(Worker& worker, Number alpha, const Block& a, Number beta, const Block& b);
void assign(Worker& worker, const Block& a, const Block& b);
/// All that A stands for, as a plain block in scratch.
Block expanded(Worker& worker, const Block& a);

/// A column of tiles, with those that follow each other in memory made one.
std::vector<Block> merged_runs(std::span<const Block> column);

/// A column of tiles as one block: where they are if that can be, and else as a plain copy.
class Joined {
 public:
  /// Tiles stay where they are only if they are plain or, with `takes_adjoint`, adjoint.
  template <class Each>
  Joined(Worker& worker, const Tiles<Each>& column, bool takes_adjoint)
      : Joined(worker, merged_runs(std::vector<Block>(column.begin(), column.end())), takes_adjoint) {}
  Joined(Worker& worker, std::vector<Block> runs, bool takes_adjoint);

  [[nodiscard]] const Block& block() const { return block_; }
  void write_back() const;

 private:
  [[nodiscard]] Block part_for(const Block& run) const;

  Worker& worker_;
  std::vector<Block> runs_;
  bool is_copy_;
  Block block_;
};

}  // namespace basalt::tile
