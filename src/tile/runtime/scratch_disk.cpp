#include "tile/runtime/scratch_disk.hpp"

#include <basalt/error.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <ranges>
#include <utility>

// StarPU 1.3 declares its disks without a linkage. Its other headers have their own.
#include <starpu_config.h>
#if STARPU_MINOR_VERSION == 3
extern "C" {
#include <starpu_disk.h>
}
#endif
#include <starpu.h>

namespace basalt::tile {
namespace {

/// `move` is pread or pwrite. Leaves the cause of a failure in errno.
template <class Byte, class Move>
bool move_all(Move move, int file, Byte* memory, Index offset, Index size) {
  for (Index done = 0; done < size;) {
    const ssize_t count = move(file, memory + done, size - done, offset + done);
    if (count == 0) errno = EIO;
    if (count <= 0 && errno != EINTR) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

ScratchDisk& disk_of(void* base) { return *static_cast<ScratchDisk*>(base); }

}  // namespace

ScratchDisk::ScratchDisk(std::filesystem::path folder, Index memory_limit)
    : folder_(std::move(folder)), memory_limit_(memory_limit) {
  std::string name = folder_ / "basalt-XXXXXX";
  file_ = mkostemp(name.data(), O_CLOEXEC);
  if (file_ < 0) {
    throw Error(Error::Kind::Unavailable, fmt::format("Runtime: the scratch folder {} takes no file: {}",
                                                      folder_.string(), std::strerror(errno)));
  }
  unlink(name.c_str());
}

ScratchDisk::~ScratchDisk() { close(file_); }

void ScratchDisk::attach() {
  static starpu_disk_ops operations = [] {
    starpu_disk_ops made{};
    made.plug = [](void* disk, starpu_ssize_t) { return disk; };
    made.unplug = [](void*) {};
    made.bandwidth = [](unsigned node, void* base) { return disk_of(base).pass_off_measurement(node); };
    made.alloc = [](void* base, std::size_t size) -> void* {
      ScratchDisk& disk = disk_of(base);
      if (disk.stand_in_ != nullptr) return starpu_disk_unistd_ops.alloc(disk.stand_in_, 0);
      return disk.allocate(static_cast<Index>(size));
    };
    made.free = [](void* base, void* extent, std::size_t /*size*/) {
      ScratchDisk& disk = disk_of(base);
      if (disk.stand_in_ != nullptr) return starpu_disk_unistd_ops.free(disk.stand_in_, extent, 0);
      disk.release(static_cast<Extent*>(extent));
    };
    made.write = [](void* base, void* extent, const void* from, off_t offset, std::size_t size) {
      if (ScratchDisk& disk = disk_of(base); disk.stand_in_ == nullptr)
        disk.write(*static_cast<Extent*>(extent), from, offset, static_cast<Index>(size));
      return 0;
    };
    made.read = [](void* base, void* extent, void* to, off_t offset, std::size_t size) {
      disk_of(base).read(*static_cast<Extent*>(extent), to, offset, static_cast<Index>(size));
      return 0;
    };
    return made;
  }();
  if (starpu_disk_register(&operations, this, -1) < 0)
    throw Error(Error::Kind::Unavailable, fmt::format("Runtime: StarPU cannot use {}", folder_.string()));
}

/// Schedulers need a speed for the disk, and only the measurement of StarPU's own disks sets one. That
/// would write a gigabyte, so it gets an empty file of its kind, and its writes go nowhere.
int ScratchDisk::pass_off_measurement(unsigned node) {
  std::string path = folder_;
  stand_in_ = starpu_disk_unistd_ops.plug(path.data(), -1);
  const int has_measured = starpu_disk_unistd_ops.bandwidth(node, stand_in_);
  starpu_disk_unistd_ops.unplug(std::exchange(stand_in_, nullptr));
  return has_measured;
}

Index ScratchDisk::capacity() const {
  std::error_code unknown;
  const std::uintmax_t available = std::filesystem::space(folder_, unknown).available;
  const std::scoped_lock lock(mutex_);
  Index bytes = memory_limit_ + static_cast<Index>(std::min(available, std::uintmax_t{1} << 62));
  for (const Index size : free_ | std::views::keys) bytes += size;
  return bytes;
}

void ScratchDisk::check_room(Index bytes) const {
  if (const Index room = capacity(); bytes > room) {
    throw Error(
        Error::Kind::OutOfMemory,
        fmt::format("Matrix: its tiles need {:.3g} GB, but the memory limit and the disk of {} have {:.3g}",
                    static_cast<double>(bytes) / 1e9, folder_.string(), static_cast<double>(room) / 1e9));
  }
}

std::exception_ptr ScratchDisk::take_error() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(error_, nullptr);
}

ScratchDisk::Extent* ScratchDisk::allocate(Index size) {
  const std::scoped_lock lock(mutex_);
  const auto used_before = free_.extract(size);
  return new Extent{used_before ? used_before.mapped() : std::exchange(end_, end_ + size), size};
}

void ScratchDisk::release(Extent* extent) {
  const std::unique_ptr<Extent> owned(extent);
  const std::scoped_lock lock(mutex_);
  free_.emplace(extent->size, extent->offset);
}

void ScratchDisk::write(Extent& extent, const void* from, Index offset, Index size) {
  if (extent.rescued.empty()) {
    if (move_all(pwrite, file_, static_cast<const std::byte*>(from), extent.offset + offset, size)) return;
    note_error("written");
    extent.rescued.resize(extent.size);
    move_all(pread, file_, extent.rescued.data(), extent.offset, offset);
  }
  std::memcpy(extent.rescued.data() + offset, from, size);
}

void ScratchDisk::read(const Extent& extent, void* to, Index offset, Index size) {
  if (!extent.rescued.empty()) {
    std::memcpy(to, extent.rescued.data() + offset, size);
  } else if (!move_all(pread, file_, static_cast<std::byte*>(to), extent.offset + offset, size)) {
    note_error("read");
    constexpr int bytes_of_nan = 0xff;
    std::memset(to, bytes_of_nan, size);
  }
}

void ScratchDisk::note_error(std::string_view action) {
  const std::string message = fmt::format("the scratch file in {} could not be {}: {}", folder_.string(),
                                          action, std::strerror(errno));
  const std::scoped_lock lock(mutex_);
  if (!error_) error_ = std::make_exception_ptr(Error(Error::Kind::DeviceFailure, message));
}

}  // namespace basalt::tile
