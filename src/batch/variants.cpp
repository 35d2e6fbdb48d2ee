#include <basalt/variants.hpp>

#include <algorithm>
#include <iterator>

#include "core/misuse.hpp"
#include "tuning/table.hpp"

namespace basalt {

std::vector<Variant> variants(const Queue& queue, const Problem& problem) {
  const Backend& backend = queue.backend();
  std::vector<Variant> found(backend.variants().begin(), backend.variants().end());
  found.push_back(tuning::split);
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

Queue Queue::forcing(const Variant& variant) const {
  // The back end's own copy is kept, because the caller's kernel name may not last.
  const std::span<const Variant> known = backend_->variants();
  const auto found = std::ranges::find(known, variant);
  if (found == known.end() && variant != tuning::split) {
    refuse("Queue::forcing", "variant", to_string(variant), "be one that variants() lists");
  }
  Queue queue = *this;
  queue.forced_ = std::make_shared<const Variant>(found == known.end() ? tuning::split : *found);
  return queue;
}

std::string_view to_string(Routine routine) {
  switch (routine) {
    case Routine::Gbtrf:
      return "gbtrf";
    case Routine::Gbtrs:
      return "gbtrs";
    case Routine::Gbsv:
      return "gbsv";
    case Routine::Gemm:
      return "gemm";
    case Routine::Gemv:
      return "gemv";
    case Routine::Geru:
      return "geru";
    case Routine::Gerc:
      return "gerc";
    case Routine::Symm:
      return "symm";
    case Routine::Hemm:
      return "hemm";
    case Routine::Syrk:
      return "syrk";
    case Routine::Herk:
      return "herk";
    case Routine::Trmm:
      return "trmm";
    case Routine::Trsm:
      return "trsm";
    case Routine::Copy:
      return "copy";
    case Routine::Transpose:
      return "transpose";
    case Routine::TransposeInPlace:
      return "transpose_in_place";
  }
  return "unknown";
}

std::string to_string(const Variant& variant) {
  std::string text(variant.kernel);
  for (const auto& [name, value] :
       {std::pair{"threads", variant.threads}, {"members", variant.members}, {"block", variant.block}, {"rows", variant.rows}}) {
    if (value != 0) fmt::format_to(std::back_inserter(text), " {}={}", name, value);
  }
  return text;
}

}  // namespace basalt
