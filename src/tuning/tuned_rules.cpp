#include "tuning/tuned_rules.hpp"

#include <basalt/error.hpp>

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <utility>

namespace basalt::tuning {
namespace {

// Files keep these names for good.
constexpr std::array<std::pair<std::string_view, Range Rule::*>, 7> sizes{{{"m", &Rule::m},
                                                                           {"n", &Rule::n},
                                                                           {"k", &Rule::k},
                                                                           {"kl", &Rule::kl},
                                                                           {"ku", &Rule::ku},
                                                                           {"nrhs", &Rule::nrhs},
                                                                           {"count", &Rule::count}}};
constexpr std::array<std::pair<std::string_view, Letters Rule::*>, 4> options{
    {{"precision", &Rule::precisions}, {"op", &Rule::ops}, {"op_b", &Rule::ops_b}, {"side", &Rule::sides}}};
constexpr std::array<std::pair<std::string_view, int Variant::*>, 5> parameters{
    {{"threads", &Variant::threads},
     {"members", &Variant::members},
     {"block", &Variant::block},
     {"rows", &Variant::rows},
     {"inner", &Variant::inner}}};

/// Null if `key` is not among them.
template <class Member, std::size_t Size>
Member member_named(const std::array<std::pair<std::string_view, Member>, Size>& members,
                    std::string_view key) {
  for (const auto& [name, member] : members) {
    if (name == key) return member;
  }
  return nullptr;
}

template <class Number>
Number to_number(std::string_view text) {
  Number value = 0;
  const char* end = std::to_address(text.end());
  const auto [stop, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc{} || stop != end || value < 0) {
    reject(fmt::format("{} is not a whole number from 0 to {}", excerpt(text),
                       std::numeric_limits<Number>::max()));
  }
  return value;
}

Range to_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string_view::npos) return {to_number<Index>(text), to_number<Index>(text)};
  Range range;
  if (dots > 0) range.least = to_number<Index>(text.substr(0, dots));
  if (dots + 2 < text.size()) range.most = to_number<Index>(text.substr(dots + 2));
  if (range.least > range.most) reject(fmt::format("the range {} is empty", excerpt(text)));
  return range;
}

Letters to_letters(std::string_view text, Letters allowed) {
  const auto is_allowed = [&](char letter) {
    return letter >= 'a' && letter <= 'z' && allowed.contains(letter);
  };
  if (!std::ranges::all_of(text, is_allowed)) reject(fmt::format("{} has an unknown letter", excerpt(text)));
  return Letters(text);
}

Routine to_routine(std::string_view name) {
  for (int number = 0; number < Routines::most; ++number) {
    const auto routine = static_cast<Routine>(number);
    if (name != "unknown" && basalt::to_string(routine) == name) return routine;
  }
  reject(fmt::format("this build has no routine {}", excerpt(name)));
}

void refuse_repeats(const Phrase& phrase) {
  // Only known keys get here, so a repeat comes within a few.
  for (auto setting = phrase.settings.begin(); setting != phrase.settings.end(); ++setting) {
    if (std::any_of(phrase.settings.begin(), setting,
                    [&](const auto& other) { return other.first == setting->first; }))
      reject(fmt::format("{} is given twice", excerpt(setting->first)));
  }
}

Rule to_conditions(const Phrase& problems) {
  const Rule any{};
  Rule rule{};
  for (const auto& [key, value] : problems.settings) {
    if (const auto size = member_named(sizes, key)) {
      rule.*size = to_range(value);
    } else if (const auto option = member_named(options, key)) {
      rule.*option = to_letters(value, any.*option);
    } else {
      reject(fmt::format("this build has no condition {}", excerpt(key)));
    }
  }
  refuse_repeats(problems);
  return rule;
}

/// Its kernel's name lasts only as long as `written`.
Variant as_written(const Phrase& written) {
  Variant wanted{.kernel = written.name};
  for (const auto& [key, value] : written.settings) {
    const auto parameter = member_named(parameters, key);
    if (parameter == nullptr) reject(fmt::format("this build has no parameter {}", excerpt(key)));
    wanted.*parameter = to_number<int>(value);
  }
  refuse_repeats(written);
  return wanted;
}

Variant to_variant(const Phrase& written, std::span<const Variant> known) {
  const Variant wanted = as_written(written);
  if (is_composed(wanted)) known = composed_variants;
  const auto found = std::ranges::find(known, wanted);
  if (found == known.end()) reject(fmt::format("this build has no variant {}", excerpt(to_string(written))));
  return *found;
}

constexpr std::string_view tile_prefix = "tile.";

Rule to_tile_rule(const WrittenRule& written) {
  constexpr int least_side = 16;
  using enum Routine;
  const Routine routine = to_routine(std::string_view(written.problems.name).substr(tile_prefix.size()));
  if (!Routines{Gemm, Potrf, Getrf, Geqrf}.contains(routine))
    reject(fmt::format("this build has no routine {}", excerpt(written.problems.name)));
  const Variant wanted = as_written(written.variant);
  Rule rule = to_conditions(written.problems);
  rule.routines = {routine};
  rule.variant = {.kernel = "tiles", .block = wanted.block, .rows = wanted.rows, .inner = wanted.inner};
  if (rule.variant != wanted || std::min(wanted.block, wanted.rows) < least_side)
    reject(fmt::format("{} is not tiles with a block and rows of at least {}",
                       excerpt(to_string(written.variant)), least_side));
  return rule;
}

}  // namespace

TunedRules::TunedRules(const Document& document, std::span<const Variant> known) {
  for (const WrittenRule& written : document.rules) {
    if (written.variant.name == no_kernel) continue;
    try {
      if (written.problems.name.starts_with(tile_prefix)) {
        tile_rules_.push_back(to_tile_rule(written));
        continue;
      }
      const Routine routine = to_routine(written.problems.name);
      Rule rule = to_conditions(written.problems);
      rule.variant = to_variant(written.variant, known);
      add(routine, rule);
    } catch (const Error& error) {
      if (passed_over_++ == 0) first_reason_ = fmt::format("line {}: {}", written.line, error.what());
    }
  }
}

void TunedRules::add(Routine routine, const Rule& rule) {
  for (const Precision precision : {Precision::S, Precision::D, Precision::C, Precision::Z}) {
    if (!rule.precisions.contains(precision)) continue;
    const std::size_t last = shelf_of(routine, precision, rule.count.most);
    shelves_.resize(std::max(shelves_.size(), last + 1));
    for (std::size_t shelf = shelf_of(routine, precision, rule.count.least); shelf <= last; ++shelf)
      shelves_[shelf].push_back(static_cast<std::uint32_t>(rules_.size()));
  }
  rules_.push_back(rule);
}

std::string TunedRules::passed_over() const {
  if (passed_over_ == 0) return {};
  if (passed_over_ == 1) return "a rule is passed over on " + first_reason_;
  return fmt::format("{} rules are passed over, the first on {}", passed_over_, first_reason_);
}

}  // namespace basalt::tuning
