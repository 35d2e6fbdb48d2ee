#include "tile/runtime/home.hpp"

#include <algorithm>

#include "core/misuse.hpp"
#include "cpu/host.hpp"
#include "tile/runtime/gpu.hpp"

namespace basalt::tile {

void Home::examine(Shape given) {
  const Index least_ld = std::max<Index>(given.rows, 1);
  if (ld < least_ld || ld >= Index{1} << 31)
    refuse(names.routine, names.ld, ld, fmt::format("be from {} to 2^31 - 1", least_ld));
  if (given.rows > 0 && given.columns > 0) {
    const void* const address = data;
    if (address == nullptr) refuse(names.routine, names.array, "null", "point to the array");
    gpu = gpu::holder_of(address);
    if (!gpu && !cpu::is_readable(address))
      refuse(names.routine, names.array, address, "be memory that this build can reach");
    if (gpu && reinterpret_cast<std::uintptr_t>(address) % bytes_of(element) != 0)
      refuse(names.routine, names.array, address, "be aligned to its elements on a GPU");
  }
  shape = given;
}

bool Home::overlaps(const Home& other) const {
  if (shape.rows == 0 || other.shape.rows == 0) return false;
  if (std::greater{}(data, other.data)) return other.overlaps(*this);
  const auto bytes = static_cast<Index>(bytes_of(element));
  const auto other_bytes = static_cast<Index>(bytes_of(other.element));
  const Index pitch = ld * bytes;
  const Index height = shape.rows * bytes;
  const auto distance = static_cast<Index>(reinterpret_cast<std::uintptr_t>(other.data) -
                                           reinterpret_cast<std::uintptr_t>(data));
  // Either may lie in the other's padding.
  for (Index j = 0; j < other.shape.columns; ++j) {
    const Index top = distance + j * other.ld * other_bytes;
    const Index next_column = (top + pitch - height) / pitch;
    if (next_column >= shape.columns) return false;
    if (next_column * pitch < top + other.shape.rows * other_bytes) return true;
  }
  return false;
}

}  // namespace basalt::tile
