#include "tile/kernels/entries.hpp"

#include <basalt/blas.hpp>
#include <basalt/error.hpp>

#include <limits>

namespace basalt::tile {
namespace {

Scalars scalars(Number value) { return Scalars(Coefficient<Number>(value)); }

bool is_plain_or_adjoint(const Window& window, bool takes_adjoint) {
  if (!window.is_transposed) return !window.is_conjugated;
  return takes_adjoint && window.is_conjugated == has_imaginary_parts(window.element);
}

}  // namespace

Entries entries_of(const Block& block) {
  const Operand operand{Members(single(static_cast<std::byte*>(block.address()))), 1, block.ld(),
                        block.window().is_conjugated};
  return {block.window().is_transposed ? operand.transposed() : operand, block.rows(), block.columns(),
          block.structure(), block.uplo()};
}

Entries diagonal_of(const Block& block) {
  Entries diagonal = entries_of(block.general().in_columns({0, 1}));
  diagonal.operand.row_step = block.ld() + 1;
  return diagonal;
}

void run(Worker& worker, Element element, const Sweep& sweep) {
  if (worker.kind() == DeviceKind::Cuda) {
    run_on_gpu(worker.stream(), precision_for(element), sweep);
  } else {
    run_on_cpu(precision_for(element), sweep);
  }
}

Block scratch_block(Worker& worker, const Block& model, Index rows, Index columns) {
  const auto bytes = static_cast<Index>(bytes_of(model.element()));
  return {{model.element(), {0, rows}, {0, columns}},
          worker.scratch<std::byte>(rows * columns * bytes),
          std::max<Index>(rows, 1)};
}

void fill(Worker& worker, Number off_diagonal, Number diagonal, const Block& b) {
  run(worker, b.element(), sweep::Fill{entries_of(b), scalars(off_diagonal), scalars(diagonal)});
}

void spoil(Worker& worker, const Block& b) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  fill(worker, {nan, nan}, {nan, nan}, b);
}

void combine(Worker& worker, Number alpha, const Block& a, Number beta, const Block& b) {
  const bool is_general = a.structure() == Structure::General && b.structure() == Structure::General;
  const bool turns = a.window().is_transposed != b.window().is_transposed;
  const bool conjugates = a.window().is_conjugated != b.window().is_conjugated;
  if (alpha != 1.0 || beta != 0.0 || !is_general || (conjugates && !turns)) {
    run(worker, b.element(), sweep::Combine{entries_of(b), entries_of(a), scalars(alpha), scalars(beta)});
    return;
  }
  with_scalar(precision_for(b.element()), [&]<class T>() {
    const auto columns = [](const MatrixBatch<T>& of) {
      return VectorBatch<T>{strided(of.members.first, of.ld, of.columns), of.rows};
    };
    if (turns) {
      basalt::transpose(worker.queue(), conjugates ? Op::ConjTrans : Op::Trans, stored<T>(a), stored<T>(b));
    } else {
      basalt::copy(worker.queue(), columns(stored<T>(a)), columns(stored<T>(b)));
    }
  });
}

void assign(Worker& worker, const Block& a, const Block& b) { combine(worker, 1, a, 0, b); }

Block expanded(Worker& worker, const Block& a) {
  const Block copy = scratch_block(worker, a, a.rows(), a.columns());
  assign(worker, a, copy);
  return copy;
}

std::vector<Block> merged_runs(std::span<const Block> column) {
  std::vector<Block> runs;
  for (const Block& tile : column) {
    if (tile.first_column() != column.front().first_column())
      throw Error(Error::Kind::BadArgument, "a panel must lie in one column of tiles, or in one row for LQ");
    if (!runs.empty() && runs.back().window().rows.end() == tile.first_row()) {
      Window longer = runs.back().window();
      longer.rows.size += tile.rows();
      const Block both(longer, runs.back().address(), runs.back().ld());
      const bool has_room = longer.is_transposed || longer.rows.size <= tile.ld();
      if (has_room && tile.ld() == both.ld() &&
          both.from(runs.back().rows(), 0).address() == tile.address()) {
        runs.back() = both;
        continue;
      }
    }
    runs.push_back(tile);
  }
  return runs;
}

Joined::Joined(Worker& worker, std::vector<Block> runs, bool takes_adjoint)
    : worker_(worker),
      runs_(std::move(runs)),
      is_copy_(runs_.size() > 1 || !is_plain_or_adjoint(runs_.at(0).window(), takes_adjoint)),
      block_(runs_.front()) {
  if (!is_copy_) return;
  block_ =
      scratch_block(worker, block_, runs_.back().window().rows.end() - block_.first_row(), block_.columns());
  for (const Block& run : runs_) assign(worker, run, part_for(run));
}

void Joined::write_back() const {
  if (!is_copy_) return;
  for (const Block& run : runs_) assign(worker_, part_for(run), run);
}

Block Joined::part_for(const Block& run) const {
  return block_.in_rows({run.first_row() - runs_.front().first_row(), run.rows()});
}

}  // namespace basalt::tile
