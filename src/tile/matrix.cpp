#include <basalt/tile/matrix.hpp>

#include <algorithm>

#include "core/misuse.hpp"
#include "tile/runtime/machine.hpp"
#include "tile/runtime/storage.hpp"
#include "tile/wrapping.hpp"

namespace basalt::tile {
namespace {

constexpr Index too_large = Index{1} << 31;

void check_size(std::string_view name, Index size) {
  if (size < 0 || size >= too_large) refuse("Matrix", name, size, "be from 0 to 2^31 - 1");
}

void check_sizes(const Window& whole, Shape tile) {
  check_size("rows", whole.rows.size);
  check_size("columns", whole.columns.size);
  check_size("tile.rows", tile.rows);
  check_size("tile.columns", tile.columns);
}

void require_sizes(Shape tile, std::string_view because) {
  if (tile.rows == 0 || tile.columns == 0) {
    refuse("Matrix", "tile", fmt::format("{} x {}", tile.rows, tile.columns),
           fmt::format("have both sizes when {} given", because));
  }
}

Range within(std::string_view name, Range part, Range all) {
  if (part.first < 0 || part.size < 0 || part.first > all.size - part.size) {
    refuse("block", name, fmt::format("{} from {}", part.size, part.first),
           fmt::format("lie within {}", all.size));
  }
  return {all.first + part.first, part.size};
}

}  // namespace

Window Window::part(Range some_rows, Range some_columns) const {
  Window piece = *this;
  piece.rows = within("rows", some_rows, rows);
  piece.columns = within("columns", some_columns, columns);
  if (structure == Structure::General || some_rows.first == some_columns.first) return piece;
  const bool is_given =
      uplo == Uplo::Lower ? some_rows.first >= some_columns.end() : some_columns.first >= some_rows.end();
  if (!is_given && some_rows.size > 0 && some_columns.size > 0) {
    refuse("block", "corner", fmt::format("({}, {})", some_rows.first, some_columns.first),
           "be on the diagonal, unless the block lies within the matrix's triangle");
  }
  piece.structure = Structure::General;
  return piece;
}

std::shared_ptr<Storage> detail::own(const Window& whole, Shape tile, Owners owners) {
  check_sizes(whole, tile);
  if (owners) require_sizes(tile, "owners are");
  return std::make_shared<Storage>(whole, tile, std::nullopt, std::move(owners));
}

std::shared_ptr<Storage> detail::wrap(const Window& whole, const void* data, Index ld, bool is_writable,
                                      const Wrapping& wrapping) {
  return wrap_array({"Matrix::wrap", "data", "ld"}, whole, data, ld, is_writable, wrapping);
}

std::shared_ptr<Storage> wrap_array(const WrappingNames& names, const Window& whole, const void* data,
                                    Index ld, bool is_writable, const Wrapping& wrapping) {
  check_sizes(whole, wrapping.tile);
  Home home{names,           whole.element, static_cast<std::byte*>(const_cast<void*>(data)), ld, is_writable,
            wrapping.stream, wrapping.grid};
  // Among ranks an array is examined only at its first use, when the others can hear of a fault.
  if (!wrapping.grid) {
    if (!has_other_ranks()) home.examine({whole.rows.size, whole.columns.size});
    return std::make_shared<Storage>(whole, wrapping.tile, home, Owners());
  }
  if (wrapping.grid->rows != 1 || wrapping.grid->columns != 1) require_sizes(wrapping.tile, "a grid is");
  return std::make_shared<Storage>(whole, wrapping.tile, home, *wrapping.grid);
}

}  // namespace basalt::tile
