#pragma once

#include <basalt/tile/ranks.hpp>
#include <basalt/tile/view.hpp>

#include <memory>
#include <optional>

namespace basalt::tile {

class Storage;

/// A caller's column-major array, on the host or on a GPU.
struct Wrapping {
  /// A size of 0 is left to the first routine that takes the matrix.
  Shape tile{};
  /// For an array on a GPU: the cudaStream_t that writes it. Tasks come after what it holds when they begin
  /// to be submitted.
  void* stream = nullptr;
  /// With it, each rank's array has only that rank's tiles, side by side. Without it, rank 0's entries count,
  /// and every rank's array gets the results.
  std::optional<Grid> grid{};
};

namespace detail {
BASALT_API std::shared_ptr<Storage> own(const Window& whole, Shape tile, Owners owners);
BASALT_API std::shared_ptr<Storage> wrap(const Window& whole, const void* data, Index ld, bool is_writable,
                                         const Wrapping& wrapping);
BASALT_API Shape tile_shape(Storage& storage, const Window& window);
}  // namespace detail

/// A view of a matrix that is cut into tiles. Copies and views share its entries, and keep them alive.
/// `Matrix<>` takes a matrix of any element.
template <class T = void>
class Matrix : public View<Matrix<T>> {
 public:
  /// Zeros. A tile takes memory once a task touches it. Tile sizes of 0 are as in Wrapping. `owners` needs
  /// both sizes, and is by default the Grid that suits the shape.
  Matrix(Index rows, Index columns, Shape tile = {}, Owners owners = {})
    requires(!std::is_void_v<T>)
      : Matrix({element_of<T>, {0, rows}, {0, columns}}, tile, std::move(owners)) {}

  /// The same, but only the tiles of one triangle ever take memory.
  Matrix(Structure structure, Uplo uplo, Index n, Shape tile = {}, Owners owners = {})
    requires(!std::is_void_v<T>)
      : Matrix({element_of<T>, {0, n}, {0, n}, structure, uplo}, tile, std::move(owners)) {}

  /// Tasks work in the array itself. It belongs to them from their submission until the next wait.
  template <class Entry>
    requires std::same_as<std::remove_const_t<Entry>, T>
  static Matrix wrap(Entry* data, Index rows, Index columns, Index ld, const Wrapping& wrapping = {}) {
    const Window whole{element_of<T>, {0, rows}, {0, columns}};
    return {detail::wrap(whole, data, ld, !std::is_const_v<Entry>, wrapping), whole};
  }

  /// This rank's part of a ScaLAPACK matrix, by the nine integers of its descriptor. `grid` has the shape and
  /// the order of its BLACS grid.
  template <class Entry>
    requires std::same_as<std::remove_const_t<Entry>, T>
  static Matrix wrap(Entry* local, const int* descriptor, Grid grid) {
    grid.first_row = descriptor[6];
    grid.first_column = descriptor[7];
    return wrap(local, descriptor[2], descriptor[3], descriptor[8],
                {.tile = {descriptor[4], descriptor[5]}, .grid = grid});
  }

  template <class Typed>
    requires std::is_void_v<T>
  Matrix(const Matrix<Typed>& typed) : Matrix(typed.storage(), typed.window()) {}

  Matrix(std::shared_ptr<Storage> storage, const Window& window)
      : View<Matrix>(window), storage_(std::move(storage)) {}

  /// Of whole tiles. Those at a view's edges may be smaller. Asking settles sizes that were left open.
  [[nodiscard]] Shape tile_shape() const { return detail::tile_shape(*storage_, this->window()); }
  [[nodiscard]] Index tile_rows() const { return count(this->window().rows, tile_shape().rows); }
  [[nodiscard]] Index tile_columns() const { return count(this->window().columns, tile_shape().columns); }

  /// What this view has of tile (i, j).
  [[nodiscard]] Matrix operator()(Index i, Index j) const {
    const Shape tile = tile_shape();
    return this->block(piece(this->window().rows, tile.rows, i),
                       piece(this->window().columns, tile.columns, j));
  }

  [[nodiscard]] const std::shared_ptr<Storage>& storage() const { return storage_; }

 private:
  Matrix(const Window& whole, Shape tile, Owners owners)
      : Matrix(detail::own(whole, tile, std::move(owners)), whole) {}

  static Index count(Range all, Index step) {
    return all.size == 0 ? 0 : (all.end() - 1) / step - all.first / step + 1;
  }

  static Range piece(Range all, Index step, Index number) {
    const Index begin = number * step - all.first % step;
    const Index first = number == 0 ? 0 : begin;
    const Index end = begin + step < all.size ? begin + step : all.size;
    return {first, end > first ? end - first : 1};
  }

  std::shared_ptr<Storage> storage_;
};

/// Has the ranks free their copies of these tiles, once the tasks submitted so far are done with them.
BASALT_API void drop_copies(const Matrix<>& view);

}  // namespace basalt::tile
