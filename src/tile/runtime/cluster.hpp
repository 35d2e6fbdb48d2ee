// What the ranks of a runtime settle together. Every function is collective.
#pragma once

#include <exception>
#include <memory>

#include "tile/runtime/network.hpp"

namespace basalt::tile {

/// What a task or a check threw, and where that stands among the submissions.
struct Thrown {
  std::int64_t number = 0;
  std::exception_ptr exception{};
};

class Cluster {
 public:
  /// A rank that comes with another purpose than the rest has lost step, which ends the job.
  enum class Purpose : char { Start, Check, Submit, Wait, End, Outcome, Profile };

  explicit Cluster(std::shared_ptr<Network> network);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster() { network_->close(); }

  [[nodiscard]] Network& network() const { return *network_; }
  /// The ranks on this machine, this one among them.
  [[nodiscard]] const std::vector<int>& neighbours() const { return neighbours_; }

  /// Each rank's message.
  [[nodiscard]] std::vector<std::string> exchange(Purpose purpose, const std::string& message) const;
  /// The earliest of all ranks. Those of other ranks keep their message, and their type if it is Basalt's.
  [[nodiscard]] std::exception_ptr earliest(const Thrown& own) const;
  /// Throws on every rank if `action` throws on any.
  void together(const std::function<void()>& action) const;
  /// Throws on every rank unless all have the same description.
  void check_alike(std::string_view routine, std::string_view what, const std::string& description) const;
  /// Ends the job unless all have the same digest of their submissions, since transfers would never end.
  void check_in_step(Purpose purpose, std::uint64_t digest) const;

 private:
  [[noreturn]] void end_job(std::string_view why) const;

  std::shared_ptr<Network> network_;
  std::vector<int> neighbours_;
};

}  // namespace basalt::tile
