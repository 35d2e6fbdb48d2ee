#include "tile/arguments.hpp"

#include <algorithm>
#include <array>

#include "core/misuse.hpp"
#include "tile/cuts.hpp"
#include "tile/runtime/across_ranks.hpp"
#include "tile/runtime/storage.hpp"

namespace basalt::tile {
namespace {

std::string_view name_of(Structure structure) {
  constexpr std::array names{"general", "triangular", "unit triangular", "symmetric", "Hermitian"};
  return names.at(static_cast<std::size_t>(structure));
}

bool intersect(const Window& a, const Window& b) {
  const auto meet = [](Range x, Range y) { return std::max(x.first, y.first) < std::min(x.end(), y.end()); };
  const auto [rows, columns] = stored_ranges(a);
  const auto [other_rows, other_columns] = stored_ranges(b);
  return meet(rows, other_rows) && meet(columns, other_columns);
}

}  // namespace

Arguments::Added& Arguments::Added::sized(Index rows, Index columns) {
  const Shape shape{window_.rows.size, window_.columns.size};
  const Shape wanted{rows == any ? shape.rows : rows, columns == any ? shape.columns : columns};
  if (wanted.rows != shape.rows || wanted.columns != shape.columns) {
    refuse(routine_, name_, fmt::format("{} x {}", shape.rows, shape.columns),
           fmt::format("be {} x {}", wanted.rows, wanted.columns));
  }
  return *this;
}

Arguments::Added& Arguments::Added::with(std::initializer_list<Structure> structures) {
  const auto plain = [&](Structure structure) {
    return structure == Structure::Hermitian && !has_imaginary_parts(window_.element) ? Structure::Symmetric
                                                                                      : structure;
  };
  if (!std::ranges::contains(structures, plain(window_.structure), plain)) {
    refuse(routine_, name_, fmt::format("a {} view", name_of(window_.structure)),
           fmt::format("be {}", name_of(*structures.begin())));
  }
  return *this;
}

Arguments::Added Arguments::block(std::string_view name, const Window& window) {
  if (!element_) element_ = window.element;
  if (window.element != element_ || (window.element == Element::Int32 && !admits_pivots_)) {
    refuse(routine_, name, fmt::format("a matrix of type {}", static_cast<char>(window.element)),
           "have the one scalar type of the call");
  }
  if (window.uplo != Uplo::Lower && window.uplo != Uplo::Upper)
    refuse(routine_, "uplo", static_cast<char>(window.uplo), "be L or U");
  Added added(routine_, name, window);
  if (window.structure == Structure::Symmetric || window.structure == Structure::Hermitian) added.square();
  return added;
}

void Arguments::add(std::string_view name, const Matrix<>& matrix, bool is_written) {
  const Storage* const storage = matrix.storage().get();
  if (storage == nullptr) refuse(routine_, name, "moved from", "be a matrix");
  check_on_all_ranks(routine_, matrix, is_written, [&] {
    if (is_written && storage->home() && !storage->home()->is_writable)
      refuse(routine_, name, "a const array", "be writable");
    for (const Known& other : known_) {
      if (matrix.empty() || other.window.rows.size * other.window.columns.size == 0) continue;
      const bool overlaps = other.storage == storage ? intersect(other.window, matrix.window())
                                                     : storage->home() && other.storage->home() &&
                                                           storage->home()->overlaps(*other.storage->home());
      if (overlaps && (is_written || other.is_written))
        refuse(routine_, name, fmt::format("a matrix that overlaps {}", other.name), "lie apart from it");
    }
  });
  known_.push_back({name, storage, matrix.window(), is_written});
}

void Arguments::scalar(std::string_view name, Number value) const {
  if (value.imag() != 0 && !has_imaginary_parts(*element_))
    refuse(routine_, name, fmt::format("({}, {})", value.real(), value.imag()),
           "be real, as the matrices are");
}

void Arguments::inner_block(Index size) const {
  if (size < 0) refuse(routine_, "inner_block", size, "not be negative");
}

void Arguments::side(Side side) const {
  if (side != Side::Left && side != Side::Right)
    refuse(routine_, "side", static_cast<char>(side), "be L or R");
}

void Arguments::op(Op op, bool allows_plain_transpose) const {
  const bool allows_all = allows_plain_transpose || !has_imaginary_parts(*element_);
  if (op != Op::NoTrans && op != Op::ConjTrans && !(op == Op::Trans && allows_all))
    refuse(routine_, "trans", static_cast<char>(op), allows_all ? "be N, T or C" : "be N or C");
}

}  // namespace basalt::tile
