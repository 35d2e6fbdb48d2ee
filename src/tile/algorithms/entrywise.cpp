#include <basalt/tile/algorithms.hpp>
#include <basalt/tile/tasks.hpp>

#include "core/misuse.hpp"
#include "tile/algorithms/blas.hpp"
#include "tile/arguments.hpp"
#include "tile/cuts.hpp"
#include "tile/kernels/inner_tasks.hpp"
#include "tile/tiling.hpp"

namespace basalt::tile {
namespace {

void scale_block(const TaskOptions& options, Number beta, const Matrix<>& b) {
  if (beta == 0.0) {
    submit<Set>(options, 0, 0, b);
  } else if (beta != 1.0) {
    submit<Add>(options, 0, b, beta, b);
  }
}

void checked_add(std::string_view routine, Number alpha, const Matrix<>& a, Number beta, const Matrix<>& b,
                 bool admits_pivots = false) {
  Arguments arguments(routine, admits_pivots);
  arguments.input("a", a);
  arguments.output("b", b).sized(a.rows(), a.columns());
  arguments.scalars(alpha, beta);
  settle_alike(a, b);
  add_tiles({}, alpha, a, beta, b);
  drop_copies(a);
}

void check_transposition(Op op) {
  if (op != Op::Trans && op != Op::ConjTrans)
    refuse("transpose", "trans", static_cast<char>(op), "be T or C");
}

}  // namespace

void set_tiles(const Urgency& urgency, Number off_diagonal, Number diagonal, const Matrix<>& b) {
  for_each_block(b, b, off_diagonal != diagonal, [&](Range rows, Range columns) {
    if (!is_stored(b, rows, columns)) return;
    submit<Set>(urgency.of(rows.first + columns.first == 0), off_diagonal,
                rows.first == columns.first ? diagonal : off_diagonal, b.block(rows, columns));
  });
}

void add_tiles(const Urgency& urgency, Number alpha, const Matrix<>& a, Number beta, const Matrix<>& b) {
  Index dropped = 0;
  for_each_block(alpha == 0.0 ? b : a, b, false, [&](Range rows, Range columns) {
    if (columns.first > dropped && alpha != 0.0 && columns_of(a).is_before(columns.first)) {
      const Range done{dropped, columns.first - dropped};
      dropped = columns.first;
      drop_copies(a.general().in_columns(done));
      // Mirror images were read too.
      if (a.structure() == Structure::Symmetric || a.structure() == Structure::Hermitian)
        drop_copies(a.general().in_rows(done));
    }
    if (!is_stored(b, rows, columns)) return;
    const TaskOptions options = urgency.of(rows.first + columns.first == 0);
    if (const auto term = alpha == 0.0 ? std::nullopt : counted_block(a, rows, columns)) {
      submit<Add>(options, alpha, *term, beta, Target{b.block(rows, columns), beta == 0.0});
    } else {
      scale_block(options, beta, b.block(rows, columns));
    }
  });
}

void set(Number off_diagonal, Number diagonal, const Matrix<>& b) {
  Arguments arguments("set");
  arguments.output("b", b);
  arguments.scalar("off_diagonal", off_diagonal);
  arguments.scalar("diagonal", diagonal);
  set_tiles({}, off_diagonal, diagonal, b);
}

void add(Number alpha, const Matrix<>& a, Number beta, const Matrix<>& b) {
  checked_add("add", alpha, a, beta, b);
}

void copy(const Matrix<>& a, const Matrix<>& b) { checked_add("copy", 1, a, 0, b, true); }

void transpose(Op op, const Matrix<>& a, const Matrix<>& b) {
  check_transposition(op);
  checked_add("transpose", 1, a.applying(op), 0, b);
}

void transpose(Op op, const Matrix<>& a) {
  check_transposition(op);
  Arguments("transpose").output("a", a).general().square();
  for_each_block(a, a, true, [&](Range rows, Range columns) {
    if (rows.first == columns.first) submit<Turn>(op, a.block(rows, columns));
    if (rows.first > columns.first) submit<Swap>(a.block(rows, columns), a.applying(op).block(rows, columns));
  });
}

}  // namespace basalt::tile
