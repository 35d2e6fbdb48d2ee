#include <basalt/tile/matrix.hpp>

#include <algorithm>

#include "core/misuse.hpp"
#include "cpu/host.hpp"
#include "tile/runtime/gpu.hpp"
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

std::shared_ptr<Storage> detail::own(const Window& whole, Shape tile) {
  check_sizes(whole, tile);
  const double bytes = static_cast<double>(whole.rows.size * whole.columns.size) *
                       static_cast<double>(bytes_of(whole.element)) /
                       (whole.structure == Structure::General ? 1 : 2);
  static const auto memory = static_cast<double>(cpu::memory_bytes());
  if (bytes > memory) {
    throw Error(Error::Kind::OutOfMemory,
                fmt::format("Matrix: {} x {} entries need {:.3g} GB, but the machine has {:.3g}",
                            whole.rows.size, whole.columns.size, bytes / 1e9, memory / 1e9));
  }
  return std::make_shared<Storage>(whole, tile, std::nullopt);
}

std::shared_ptr<Storage> detail::wrap(const Window& whole, const void* data, Index ld, bool is_writable,
                                      const Wrapping& wrapping) {
  return wrap_array({"Matrix::wrap", "data", "ld"}, whole, data, ld, is_writable, wrapping);
}

std::shared_ptr<Storage> wrap_array(const ArrayNames& names, const Window& whole, const void* data, Index ld,
                                    bool is_writable, const Wrapping& wrapping) {
  check_sizes(whole, wrapping.tile);
  const Index least_ld = std::max<Index>(whole.rows.size, 1);
  if (ld < least_ld || ld >= too_large)
    refuse(names.routine, names.ld, ld, fmt::format("be from {} to 2^31 - 1", least_ld));
  Home home{static_cast<std::byte*>(const_cast<void*>(data)), ld, is_writable, std::nullopt, wrapping.stream};
  if (whole.rows.size > 0 && whole.columns.size > 0) {
    if (data == nullptr) refuse(names.routine, names.array, "null", "point to the array");
    home.gpu = gpu::holder_of(data);
    if (!home.gpu && !cpu::is_readable(data))
      refuse(names.routine, names.array, data, "be memory that this build can reach");
    if (home.gpu && reinterpret_cast<std::uintptr_t>(data) % bytes_of(whole.element) != 0)
      refuse(names.routine, names.array, data, "be aligned to its elements on a GPU");
  }
  return std::make_shared<Storage>(whole, wrapping.tile, home);
}

}  // namespace basalt::tile
