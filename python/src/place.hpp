// Runs work on a device, a share of the batch at a time. Nothing here touches Python.
#pragma once

#include <basalt/queue.hpp>

#include <functional>
#include <optional>
#include <vector>

#include "passes.hpp"

namespace basalt::python {

/// The CPU, or else a stream of a GPU.
using Place = std::optional<cuda::Stream>;

/// A queue that nothing else uses.
Queue new_queue(const Place& place);
/// Frees what the GPUs' queues keep.
void release_queues();

/// Room for an operand in each share.
struct Slot {
  Entry entry;
  Index rows;
  Index columns;
  /// Members of the operand to each of the batch.
  Index copies;
  Index bytes_before;
  Index number;
};

/// The scratch that a share needs.
class Scratch {
 public:
  Slot add(Entry entry, Index rows, Index columns, Index copies = 1);
  [[nodiscard]] Index member_bytes() const { return member_bytes_; }
  [[nodiscard]] Index bytes(Index count) const { return start(member_bytes_, slots_, count); }

  static Index start(Index bytes_before, Index number, Index count) {
    return (bytes_before * count / alignment + number) * alignment;
  }

 private:
  static constexpr Index alignment = 256;

  Index member_bytes_ = 0;
  Index slots_ = 0;
};

/// Consecutive members of a batch.
struct Share {
  const Place& place;
  const Queue& queue;
  Index first;
  Index count;
  std::byte* scratch;

  /// This share of an operand that has `copies` members to each of the batch.
  [[nodiscard]] Operand operator()(const Operand& whole, Index copies = 1) const {
    return whole.members(first * copies, count * copies);
  }
  [[nodiscard]] Operand operator()(const Slot& slot) const {
    return Operand::packed(scratch + Scratch::start(slot.bytes_before, slot.number, count), slot.entry,
                           slot.rows, slot.columns, count * slot.copies);
  }

  /// Both have the same sizes. The members of `to` are column-major, and it may be `from`.
  void copy(const Operand& from, const Operand& to, const Changes& changes = {},
            const Inspection& of_from = {}) const;
  void clear(const Operand& a) const { copy(a, a, {.region = Region::nothing()}); }
  void inspect(const Operand& a, const Inspection& inspection) const;
};

using Work = std::function<void(const Share&)>;

/// On the CPU, each thread takes shares that fit its cache, so that copying costs no trip to memory.
/// `member_bytes` is all that the work touches of a member.
void run_on_cpu(Index count, Index member_bytes, bool may_split, const Scratch& scratch, const Work& work);
/// Only enqueues.
void run_on_gpu(const Place& place, Index count, std::byte* scratch, const Work& work);
void await_gpu(const Place& place);

}  // namespace basalt::python
