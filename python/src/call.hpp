// One call from Python: its arrays, its device and its outcome.
#pragma once

#include <fmt/format.h>

#include <memory>
#include <optional>
#include <string>

#include "array.hpp"
#include "engine.hpp"
#include "outcomes.hpp"
#include "place.hpp"

namespace basalt::python {

/// What an `info` above 0 means.
enum class Failure : char { Singular, Indefinite, RankDeficient };

class Call {
 public:
  /// `library` is a basalt._library.Library, and `engine` is None or the capsule of basalt._tile.
  Call(std::string function, nb::object library, nb::handle engine, bool checks_finite, bool returns_info);

  template <class... Values>
  [[noreturn]] void refuse(fmt::format_string<Values...> rule, Values&&... values) const {
    throw std::invalid_argument(
        fmt::format("{}: {}", function_, fmt::format(rule, std::forward<Values>(values)...)));
  }

  [[nodiscard]] const Engine& engine() const { return *engine_; }

  Array input(std::string_view name, nb::handle object, Member member, bool is_expendable = false);
  Array square_input(std::string_view name, nb::handle object, bool is_expendable = false);
  /// b is a vector if it has one dimension. It is not expendable where it overlaps `a`, nor is `a` then.
  Array right_hand_sides(nb::handle object, Array& a, Index rows, bool is_expendable);
  [[nodiscard]] Shape broadcast(const Array& a, const Array& b) const;

  /// A new array of the caller's library, with packed column-major members.
  Array result(const Shape& batch, Entry entry, Member member, Index rows = 1, Index columns = 1);
  /// As `result`, with the members of `source`; or `source` itself, if it is expendable and has that layout.
  Array result_from(const Array& source, const Shape& batch);
  /// The `info` of each member of the batch. `finish` reports it.
  Operand info(const Shape& batch, Failure failure, std::string_view culprit);
  [[nodiscard]] const Array& info_array() const { return *info_; }

  /// Runs `work` without the GIL. `member_bytes` is what it touches of a member outside the scratch.
  void run(Index count, Index member_bytes, const Scratch& scratch, const Work& work);
  /// For use within `work`. These have `finish` refuse an input that is not finite, if the caller wants that.
  [[nodiscard]] Inspection of_a(const Region& region = {}) const {
    return {checks_finite_ ? &outcomes_->sheet().of_a : nullptr, region};
  }
  [[nodiscard]] Inspection of_b() const { return {checks_finite_ ? &outcomes_->sheet().of_b : nullptr}; }

  /// The array as the caller gets it.
  nb::object deliver(const Array& array);
  /// Raises what went wrong, unless the caller wants `info`. Must come before `deliver`.
  void finish();
  /// `result`, and with it `info` if the caller wants that.
  nb::object answer(nb::object result);

 private:
  Array allocate(const Shape& shape, Entry entry, Member member);
  std::byte* allocate_bytes(Index bytes);
  std::byte* room_for_info(Index count);
  void raise_failure();

  std::string function_;
  nb::object library_;
  const Engine* engine_;
  bool checks_finite_;
  bool returns_info_;

  std::optional<Array> first_;
  Place place_;
  /// The library has no arrays that may be written, nor a stream that it shares.
  bool is_immutable_ = false;
  std::optional<Array> info_;
  Failure failure_ = Failure::Singular;
  std::string_view culprit_;
  /// Empty unless something is to be reported.
  std::optional<Outcomes> outcomes_;
  std::vector<Array> temporaries_;
  std::unique_ptr<Info[]> host_info_;
};

}  // namespace basalt::python
