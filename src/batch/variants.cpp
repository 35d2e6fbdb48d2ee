#include <basalt/tuning.hpp>
#include <basalt/variants.hpp>

#include <algorithm>
#include <array>
#include <iterator>

#include "batch/check.hpp"
#include "core/misuse.hpp"
#include "tuning/tuned_rules.hpp"

namespace basalt {

std::vector<Variant> variants(const Queue& queue, const Problem& problem) {
  const Backend& backend = queue.backend();
  std::vector<Variant> found(backend.variants().begin(), backend.variants().end());
  found.insert(found.end(), tuning::composed_variants.begin(), tuning::composed_variants.end());
  std::erase_if(found, [&](const Variant& variant) { return !tuning::supports(backend, problem, variant); });
  return found;
}

Variant chosen_variant(const Queue& queue, const Problem& problem) {
  const Variant* forced = queue.forced();
  if (forced == nullptr) return tuning::look_up(queue.backend(), problem);
  if (!tuning::supports(queue.backend(), problem, *forced)) {
    refuse(to_string(problem.routine), "variant", to_string(*forced), "be one that can run this problem");
  }
  return *forced;
}

Variant built_in_variant(const Queue& queue, const Problem& problem) {
  return tuning::look_up_built_in(queue.backend(), problem);
}

Variant band_variant(const Queue& queue, Routine routine, Precision precision, Index m, Index n, Index kl,
                     Index ku, Index nrhs, Index count) {
  const bool solves = routine == Routine::Gbtrs || routine == Routine::Gbsv;
  if (!solves && routine != Routine::Gbtrf)
    refuse("band_variant", "routine", to_string(routine), "be gbtrf, gbtrs or gbsv");
  const Check check(queue, routine, count);
  check.letter("precision", precision, "sdcz");
  for (const auto& [name, size] : {std::pair{"m", m}, {"n", n}, {"kl", kl}, {"ku", ku}})
    check.size(name, size);
  if (solves) check.equal("m", m, n, "n");
  check.size("nrhs", nrhs, std::numeric_limits<Index>::max());
  check.count();
  // Without right-hand sides, gbsv only factors.
  if (routine == Routine::Gbsv && nrhs == 0) routine = Routine::Gbtrf;
  return chosen_variant(queue, {routine, precision, Op::NoTrans, m, n, kl, ku, solves ? nrhs : 0, count});
}

std::optional<Variant> tuned_tiles(const Queue& queue, Routine routine, Precision precision, Index m,
                                   Index n) {
  if (!is_blas(routine) && !is_dense(routine)) return std::nullopt;
  return tuning::look_up_tiles(queue.backend(),
                               {.routine = routine, .precision = precision, .m = m, .n = n, .count = 1});
}

TuningStatus tuning_status(const Queue& queue) {
  const tuning::Tuning* tuned = queue.backend().tuned;
  return tuned == nullptr ? TuningStatus{} : tuned->status;
}

Queue Queue::forcing(const Variant& variant) const {
  // The back end's own copy is kept, because the caller's kernel name may not last.
  const std::span<const Variant> known =
      tuning::is_composed(variant) ? tuning::composed_variants : backend_->variants();
  const auto found = std::ranges::find(known, variant);
  if (found == known.end()) {
    refuse("Queue::forcing", "variant", to_string(variant), "be one that variants() lists");
  }
  Queue queue = *this;
  queue.forced_ = std::make_shared<const Variant>(*found);
  return queue;
}

std::string_view to_string(Routine routine) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Routine::Gtsv) + 1> names{
      "gbtrf", "gbtrs", "gbsv",  "gemm",  "gemv",    "geru",  "gerc",      "symm",
      "hemm",  "syrk",  "herk",  "trmm",  "trsm",    "copy",  "transpose", "transpose_in_place",
      "getrf", "getrs", "gesv",  "getri", "inverse", "potrf", "potrs",     "posv",
      "geqrf", "gelqf", "unmqr", "unmlq", "ungqr",   "unglq", "gels",      "pbtrf",
      "pbtrs", "pbsv",  "gtsv"};
  const auto number = static_cast<std::size_t>(static_cast<unsigned char>(routine));
  return number < names.size() ? names.at(number) : "unknown";
}

std::string to_string(const Variant& variant) {
  std::string text(variant.kernel);
  for (const auto& [name, value] : {std::pair{"threads", variant.threads},
                                    {"members", variant.members},
                                    {"block", variant.block},
                                    {"rows", variant.rows},
                                    {"inner", variant.inner}}) {
    if (value != 0) fmt::format_to(std::back_inserter(text), " {}={}", name, value);
  }
  return text;
}

}  // namespace basalt
