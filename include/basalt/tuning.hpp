// Which kernels a queue picks, and the tuning files that guide it. docs/tuning.md has their format.
#pragma once

#include <basalt/export.h>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>
#include <basalt/variants.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace basalt {

/// The kernel and parameters with which `queue` runs gbtrf, gbsv, or gbtrs without a transpose.
BASALT_API Variant band_variant(const Queue& queue, Routine routine, Precision precision, Index m, Index n,
                                Index kl, Index ku, Index nrhs, Index count);

/// The variant that a call would run if the device had no tuning file.
BASALT_API Variant built_in_variant(const Queue& queue, const Problem& problem);

/// What the device's tuning has for the tile library's gemm, potrf, getrf or geqrf of an m x n matrix: tiles
/// of `rows` x `block`, and an `inner` block that may be 0.
BASALT_API std::optional<Variant> tuned_tiles(const Queue& queue, Routine routine, Precision precision,
                                              Index m, Index n);

/// What became of a device's tuning file.
struct TuningStatus {
  enum class State : char { Absent, InUse, Refused };

  State state = State::Absent;
  /// Empty if the environment names no folder.
  std::string path;
  /// The rules that this build can follow.
  Index rules = 0;
  /// Why the file was refused, or else why some of its rules are passed over. Otherwise empty.
  std::string reason;
  /// The name of the table that this build has for the device, if it has more than its general rules.
  std::string built_in_table;
};

/// The first queue on a device reads its file, and later ones in the process share what it found.
BASALT_API TuningStatus tuning_status(const Queue& queue);

/// A tuning file as a tuner edits it. Comments, and rules that this build cannot follow, are kept.
class BASALT_API TuningFile {
 public:
  /// Has no rules.
  explicit TuningFile(const Device& device);
  /// Empty if there is no such file. Throws Error, of kind Unavailable, if queues on `device` would refuse
  /// it.
  static std::optional<TuningFile> read(const std::string& path, const Device& device);

  /// `problems` is what stands before a rule's arrow.
  [[nodiscard]] bool has_rule(std::string_view problems) const;
  void erase_rule(std::string_view problems);
  /// Appends a rule. Without a variant, it only records that the built-in choice is to stay.
  void add_rule(std::string_view problems, const std::optional<Variant>& variant,
                std::string_view remark = {});

  [[nodiscard]] std::string text() const;

 private:
  struct Line {
    std::string text;
    /// Empty unless the line is a rule.
    std::string problems;
  };

  TuningFile() = default;

  /// All before the closing line.
  std::vector<Line> lines_;
  std::string closing_ = "end\n";
};

}  // namespace basalt
