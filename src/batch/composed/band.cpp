#include "batch/composed/band.hpp"

#include <algorithm>
#include <array>

#include "tuning/table.hpp"

namespace basalt {
namespace {

/// Kernels are chosen for the `count` of the whole batch, so that all shares get the same bits.
void run_band(Backend& backend, const BandCall& call, const Variant& variant, Index count);

void run_part(Backend& backend, const BandCall& part, Index count) {
  Problem whole = part.problem;
  whole.count = count;
  run_band(backend, part, tuning::look_up(backend, whole), count);
}

void run_split(Backend& backend, const BandCall& call, Index count) {
  const bool is_lu = !is_band_cholesky(call.problem.routine);
  BandCall part = call;
  part.problem.routine = is_lu ? Routine::Gbtrf : Routine::Pbtrf;
  part.problem.nrhs = 0;
  run_part(backend, part, count);
  part.problem.routine = is_lu ? Routine::Gbtrs : Routine::Pbtrs;
  part.problem.nrhs = call.problem.nrhs;
  part.info = nullptr;
  if (part.problem.nrhs > 0) run_part(backend, part, count);
}

/// One array of a band call, which gets a place in the workspace unless its increment is 1.
struct SpacedArray {
  Members BandCall::* members;
  Precision precision;
  Index entries;
  Index increment;
  bool is_input;
  bool is_output;

  [[nodiscard]] bool is_moved() const { return increment != 1 && entries > 0; }
  /// Keeps every array aligned for every type.
  [[nodiscard]] Index pitch() const { return is_moved() ? (entries + 3) / 4 * 4 : 0; }
  [[nodiscard]] std::size_t member_bytes() const {
    return static_cast<std::size_t>(pitch()) * bytes_of(precision);
  }

  /// Interleaved members are the rows of one matrix, which is transposed. Others are copied.
  void move(const Share& share, const Members& spaced, const Members& packed, bool packs) const {
    BlasCall call{.problem = {.routine = Routine::Copy,
                              .precision = precision,
                              .m = entries,
                              .n = 1,
                              .count = share.count,
                              .addressing = Addressing::Mixed,
                              .unit_increments = false},
                  .a = {spaced, increment, entries},
                  .c = {packed, 1, pitch()}};
    if (spaced.layout() == Layout::Strided && spaced.stride() == 1 && increment >= share.count) {
      call.problem = {.routine = Routine::Transpose,
                      .precision = precision,
                      .op = Op::Trans,
                      .m = packs ? entries : share.count,
                      .n = packs ? share.count : entries,
                      .count = 1};
      call.a.column_step = 1;
      if (!packs) call = {.problem = call.problem, .a = call.a.transposed(), .c = call.c.transposed()};
    }
    if (!packs) std::swap(call.a, call.c);
    share.backend->run(call, tuning::look_up(*share.backend, call.problem));
  }
};

/// Pivots move as floats, whose bits copies keep.
std::array<SpacedArray, 3> arrays_of(const BandCall& call) {
  static_assert(sizeof(Pivot) == sizeof(float));
  const Problem& problem = call.problem;
  const bool factors = problem.routine != Routine::Gbtrs;
  return {{{&BandCall::ab, problem.precision, problem.n * call.ldab, call.increments.ab, true, factors},
           {&BandCall::pivots, Precision::S, std::min(problem.m, problem.n), call.increments.pivots, !factors,
            factors},
           {&BandCall::b, problem.precision, problem.n * problem.nrhs, call.increments.b, true, true}}};
}

void run_repacked(const Share& share, const BandCall& call) {
  const std::array arrays = arrays_of(call);
  BandCall packed = call;
  packed.problem.count = share.count;
  packed.problem.unit_increments = true;
  packed.increments = {};
  if (call.info != nullptr) packed.info += share.first;
  const auto spaced = [&](const SpacedArray& array) {
    return (call.*array.members).from_member(share.first, bytes_of(array.precision));
  };

  std::byte* place = share.workspace;
  for (const SpacedArray& array : arrays) {
    Members& members = packed.*array.members;
    members = array.is_moved() ? Members(strided(place, array.pitch(), share.count)) : spaced(array);
    place += array.member_bytes() * static_cast<std::size_t>(share.count);
    if (array.is_moved() && array.is_input) array.move(share, spaced(array), members, true);
  }
  run_part(*share.backend, packed, call.problem.count);
  for (const SpacedArray& array : arrays) {
    if (array.is_moved() && array.is_output) array.move(share, spaced(array), packed.*array.members, false);
  }
}

void run_band(Backend& backend, const BandCall& call, const Variant& variant, Index count) {
  if (variant == tuning::split) return run_split(backend, call, count);
  if (variant != tuning::repacked) return backend.run(call, variant);
  Demand demand{.count = count, .operand_bytes = sizeof(Info)};
  for (const SpacedArray& array : arrays_of(call)) demand.workspace_bytes += array.member_bytes();
  // Interleaved members share their cache lines.
  constexpr std::size_t most_bytes = std::size_t{32} << 20;
  if (call.ab.stride() == 1)
    demand.neighbours =
        std::clamp<Index>(static_cast<Index>(most_bytes / (demand.workspace_bytes + 1)), 1, 32);
  backend.share_out(demand, [&](const Share& share) { run_repacked(share, call); });
}

}  // namespace

void run_band(Backend& backend, const BandCall& call, const Variant& variant) {
  run_band(backend, call, variant, call.problem.count);
}

}  // namespace basalt
