// What matrices and their tiles have in common: a window on some entries, and a way to read them.
#pragma once

#include <basalt/export.h>
#include <basalt/types.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace basalt::tile {

/// alpha, beta and the like. With real matrices, the imaginary part must be 0.
using Number = std::complex<double>;

/// What a matrix holds: a scalar type, or pivots.
enum class Element : char { S = 's', D = 'd', C = 'c', Z = 'z', Int32 = 'i' };

template <class T>
inline constexpr Element element_of = static_cast<Element>(precision_of<T>);
template <>
inline constexpr Element element_of<std::int32_t> = Element::Int32;

constexpr bool has_imaginary_parts(Element element) { return element == Element::C || element == Element::Z; }

constexpr std::size_t bytes_of(Element element) {
  if (element == Element::Z) return 16;
  return element == Element::D || element == Element::C ? 8 : 4;
}

struct Shape {
  Index rows = 0;
  Index columns = 0;
};

/// Consecutive rows or columns.
struct Range {
  Index first = 0;
  Index size = 0;

  [[nodiscard]] constexpr Index end() const { return first + size; }
};

/// All but General are given by one triangle, or trapezoid. The other is neither read nor written.
enum class Structure : char { General, Triangular, UnitTriangular, Symmetric, Hermitian };

/// Everything is as the view shows it, so transposing exchanges rows with columns, and Lower with Upper.
struct Window {
  Element element = Element::D;
  /// Within the whole matrix.
  Range rows{};
  Range columns{};
  Structure structure = Structure::General;
  Uplo uplo = Uplo::Lower;
  bool is_transposed = false;
  /// Never with a real element.
  bool is_conjugated = false;

  /// Throws unless the part lies within this window, and begins on the diagonal or lies in the given
  /// triangle.
  [[nodiscard]] BASALT_API Window part(Range some_rows, Range some_columns) const;
};

/// A function that returns `Self` gives another view of the same entries.
template <class Self>
class View {
 public:
  [[nodiscard]] const Window& window() const { return window_; }
  [[nodiscard]] Element element() const { return window_.element; }
  [[nodiscard]] Index rows() const { return window_.rows.size; }
  [[nodiscard]] Index columns() const { return window_.columns.size; }
  [[nodiscard]] bool empty() const { return rows() == 0 || columns() == 0; }
  [[nodiscard]] Structure structure() const { return window_.structure; }
  [[nodiscard]] Uplo uplo() const { return window_.uplo; }

  /// It keeps the structure if it begins on the diagonal, and is general if it lies in the given triangle.
  [[nodiscard]] Self block(Range some_rows, Range some_columns) const {
    return with(window_.part(some_rows, some_columns));
  }
  [[nodiscard]] Self in_rows(Range some) const { return block(some, {0, columns()}); }
  [[nodiscard]] Self in_columns(Range some) const { return block({0, rows()}, some); }
  /// All from entry (i, j) on.
  [[nodiscard]] Self from(Index i, Index j) const { return block({i, rows() - i}, {j, columns() - j}); }

  [[nodiscard]] Self transposed() const {
    Window turned = window_;
    std::swap(turned.rows, turned.columns);
    turned.uplo = uplo() == Uplo::Lower ? Uplo::Upper : Uplo::Lower;
    turned.is_transposed = !turned.is_transposed;
    return with(turned);
  }
  [[nodiscard]] Self conjugated() const {
    Window other = window_;
    other.is_conjugated = !other.is_conjugated && has_imaginary_parts(element());
    return with(other);
  }
  [[nodiscard]] Self adjoint() const { return transposed().conjugated(); }
  [[nodiscard]] Self applying(Op op) const {
    if (op == Op::NoTrans) return with(window_);
    return op == Op::Trans ? transposed() : adjoint();
  }

  [[nodiscard]] Self as(Structure new_structure, Uplo triangle) const {
    Window other = window_;
    other.structure = new_structure;
    other.uplo = triangle;
    return with(other);
  }
  [[nodiscard]] Self general() const { return as(Structure::General, uplo()); }
  [[nodiscard]] Self symmetric(Uplo triangle) const { return as(Structure::Symmetric, triangle); }
  [[nodiscard]] Self hermitian(Uplo triangle) const { return as(Structure::Hermitian, triangle); }
  [[nodiscard]] Self triangular(Uplo triangle, Diag diag = Diag::NonUnit) const {
    return as(diag == Diag::Unit ? Structure::UnitTriangular : Structure::Triangular, triangle);
  }

 private:
  friend Self;

  View() = default;
  explicit View(const Window& window) : window_(window) {}

  [[nodiscard]] Self with(const Window& window) const {
    Self other = static_cast<const Self&>(*this);
    static_cast<View&>(other).window_ = window;
    return other;
  }

  Window window_;
};

}  // namespace basalt::tile
