// The checks of algorithms and of single-tile tasks.
#pragma once

#include <basalt/tile/matrix.hpp>

#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

namespace basalt::tile {

/// Each function throws an Error that names the routine and the argument. Names are string literals.
class Arguments {
 public:
  static constexpr Index any = -1;

  /// A matrix that has been added.
  class Added {
   public:
    Added(std::string_view routine, std::string_view name, const Window& window)
        : routine_(routine), name_(name), window_(window) {}

    Added& sized(Index rows, Index columns);
    Added& square() { return sized(window_.columns.size, any); }
    /// For real elements, Symmetric and Hermitian are the same.
    Added& with(std::initializer_list<Structure> structures);
    Added& general() { return with({Structure::General}); }
    Added& triangular() { return with({Structure::Triangular, Structure::UnitTriangular}); }

   private:
    std::string_view routine_;
    std::string_view name_;
    Window window_;
  };

  explicit Arguments(std::string_view routine, bool admits_pivots = false)
      : routine_(routine), admits_pivots_(admits_pivots) {}

  /// All have the scalar type of the first. An output overlaps none of the others.
  Added input(std::string_view name, const Matrix<>& matrix) {
    add(name, matrix, false);
    return block(name, matrix.window());
  }
  Added output(std::string_view name, const Matrix<>& matrix) {
    add(name, matrix, true);
    return block(name, matrix.window());
  }
  Added pivots(const Matrix<>& pivots, bool is_written) {
    add("ipiv", pivots, is_written);
    return {routine_, "ipiv", pivots.window()};
  }
  Added block(std::string_view name, const Window& window);

  /// After the first matrix.
  void scalar(std::string_view name, Number value) const;
  void scalars(Number alpha, Number beta) const {
    scalar("alpha", alpha);
    scalar("beta", beta);
  }
  void inner_block(Index size) const;
  void side(Side side) const;
  void op(Op op, bool allows_plain_transpose = true) const;

 private:
  struct Known {
    std::string_view name;
    const Storage* storage;
    Window window;
    bool is_written;
  };

  void add(std::string_view name, const Matrix<>& matrix, bool is_written);

  std::string_view routine_;
  bool admits_pivots_;
  std::optional<Element> element_;
  std::vector<Known> known_;
};

}  // namespace basalt::tile
