// The rules of a tuning file, as far as this build can follow them.
#pragma once

#include <basalt/tuning.hpp>

#include <algorithm>
#include <bit>
#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "core/routines.hpp"
#include "tuning/syntax.hpp"
#include "tuning/table.hpp"

namespace basalt::tuning {

class TunedRules {
 public:
  TunedRules() = default;
  /// `known` are the back end's variants, and rules refer to no others.
  TunedRules(const Document& document, std::span<const Variant> known);

  /// Those that may match, in the file's order. Sorting them beforehand keeps a lookup short.
  [[nodiscard]] auto for_problem(const Problem& problem) const {
    const std::size_t shelf = shelf_of(problem.routine, problem.precision, problem.count);
    const auto numbers =
        shelf < shelves_.size() ? std::span(shelves_[shelf]) : std::span<const std::uint32_t>();
    return numbers |
           std::views::transform([this](std::uint32_t number) -> const Rule& { return rules_[number]; });
  }

  [[nodiscard]] std::span<const Rule> for_tiles() const { return tile_rules_; }

  [[nodiscard]] Index size() const { return std::ssize(rules_) + std::ssize(tile_rules_); }
  /// How many rules name something that this build lacks, and why the first does. Empty if none.
  [[nodiscard]] std::string passed_over() const;

 private:
  /// Counts are shelved by their powers of 4.
  static constexpr std::size_t count_shelves = 10;

  static std::size_t shelf_of(Routine routine, Precision precision, Index count) {
    const std::size_t letter = (has_imaginary_parts(precision) ? 2 : 0) +
                               (precision == Precision::D || precision == Precision::Z ? 1 : 0);
    const auto digits = static_cast<std::size_t>(std::bit_width(static_cast<std::uint64_t>(count))) / 2;
    return (static_cast<unsigned char>(routine) * std::size_t{4} + letter) * count_shelves +
           std::min(digits, count_shelves - 1);
  }

  void add(Routine routine, const Rule& rule);

  std::vector<Rule> rules_;
  /// Places in `rules_`.
  std::vector<std::vector<std::uint32_t>> shelves_;
  std::vector<Rule> tile_rules_;
  Index passed_over_ = 0;
  std::string first_reason_;
};

/// All that is known of one device beyond its family's general rules.
struct Tuning {
  TunedRules from_file;
  TunedRules built_in;
  TuningStatus status;
};

}  // namespace basalt::tuning
