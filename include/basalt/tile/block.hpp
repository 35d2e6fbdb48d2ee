// What a task's body works with.
#pragma once

#include <basalt/queue.hpp>
#include <basalt/tile/view.hpp>

#include <vector>

namespace basalt::tile {

/// Entries in the memory of the worker that runs a task.
class Block : public View<Block> {
 public:
  /// `data` is where `window` begins in a column-major array.
  Block(const Window& window, void* data, Index ld)
      : View(window), anchor_(stored_corner()), at_anchor_(static_cast<std::byte*>(data)), ld_(ld) {}

  /// Of entry (0, 0).
  [[nodiscard]] void* address() const {
    const auto [i, j] = stored_corner();
    return at_anchor_ +
           (i - anchor_.first + (j - anchor_.second) * ld_) * static_cast<Index>(bytes_of(element()));
  }
  [[nodiscard]] Index ld() const { return ld_; }
  /// Where it lies in the whole matrix.
  [[nodiscard]] Index first_row() const { return window().rows.first; }
  [[nodiscard]] Index first_column() const { return window().columns.first; }

 private:
  [[nodiscard]] std::pair<Index, Index> stored_corner() const {
    return window().is_transposed ? std::pair(first_column(), first_row())
                                  : std::pair(first_row(), first_column());
  }

  std::pair<Index, Index> anchor_;
  std::byte* at_anchor_;
  Index ld_;
};

/// A task that has Write access sets every entry, and reads none first.
enum class Access : char { Read, Write, Update };

/// A parameter of a task's body. With a type T it is a plain column-major array; without, any view.
template <Access Mode, class T>
class Tile : public Block {
 public:
  using Entry = std::conditional_t<Mode == Access::Read, const T, T>;

  explicit Tile(const Block& block) : Block(block) {}

  [[nodiscard]] Entry* data() const { return static_cast<Entry*>(address()); }
  /// In a CPU body.
  auto& operator()(Index i, Index j) const
    requires(!std::is_void_v<T>)
  {
    return data()[i + j * ld()];
  }
};

template <class T = void>
using Read = Tile<Access::Read, T>;
template <class T = void>
using Write = Tile<Access::Write, T>;
template <class T = void>
using Update = Tile<Access::Update, T>;

/// A parameter that takes a view of one tile or more. They come column by column.
template <class Each>
using Tiles = std::vector<Each>;

/// Where a body runs.
class Worker {
 public:
  Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  virtual ~Worker() = default;

  [[nodiscard]] virtual int number() const = 0;
  [[nodiscard]] virtual DeviceKind kind() const = 0;
  /// For the batched routines: one CPU thread, or `stream`.
  [[nodiscard]] virtual const Queue& queue() const = 0;
  /// The cudaStream_t on which a CUDA body enqueues its work. It need not wait for it.
  [[nodiscard]] virtual void* stream() const = 0;

  /// Uninitialised memory on the worker's device, which lasts until the task is done.
  template <class T>
  [[nodiscard]] T* scratch(Index count) {
    return static_cast<T*>(take(static_cast<std::size_t>(count) * sizeof(T)));
  }

 private:
  virtual void* take(std::size_t bytes) = 0;
};

}  // namespace basalt::tile
