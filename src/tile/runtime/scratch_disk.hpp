// Where StarPU puts tiles when memory is at its limit. Its own disks abort when they are full, and leave
// their files behind if the program dies. This one is a single file that has no name.
#pragma once

#include <basalt/types.hpp>

#include <exception>
#include <filesystem>
#include <map>
#include <mutex>
#include <vector>

namespace basalt::tile {

/// It must outlast StarPU.
class ScratchDisk {
 public:
  /// Throws if the folder takes no file.
  ScratchDisk(std::filesystem::path folder, Index memory_limit);
  ScratchDisk(const ScratchDisk&) = delete;
  ScratchDisk& operator=(const ScratchDisk&) = delete;
  ~ScratchDisk();

  /// Once StarPU runs.
  void attach();

  /// What the disk and the memory can hold together.
  [[nodiscard]] Index capacity() const;
  /// Throws if this many bytes of tiles are too many.
  void check_room(Index bytes) const;
  /// The first failure to write or read since the last call.
  std::exception_ptr take_error();

 private:
  struct Extent {
    Index offset;
    Index size;
    /// A tile that the disk refused stays in memory, so that nothing is lost.
    std::vector<std::byte> rescued{};
  };

  Extent* allocate(Index size);
  void release(Extent* extent);
  void write(Extent& extent, const void* from, Index offset, Index size);
  void read(const Extent& extent, void* to, Index offset, Index size);
  void note_error(std::string_view action);
  int pass_off_measurement(unsigned node);

  std::filesystem::path folder_;
  Index memory_limit_;
  int file_ = -1;
  mutable std::mutex mutex_;
  Index end_ = 0;
  /// The offsets of free extents, by their size.
  std::multimap<Index, Index> free_;
  std::exception_ptr error_;
  /// StarPU's own disk, while it measures.
  void* stand_in_ = nullptr;
};

}  // namespace basalt::tile
