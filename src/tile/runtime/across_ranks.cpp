#include "tile/runtime/across_ranks.hpp"

#include <algorithm>

#include "core/misuse.hpp"
#include "tile/runtime/engine.hpp"

namespace basalt::tile {
namespace {

/// Calls `action(distributor, pieces)` if there are other ranks.
template <class Action>
void with_tiles(const Matrix<>& view, const Action& action) {
  if (view.empty()) return;
  const std::shared_ptr<Engine> engine = Engine::current();
  Distributor* const distributor = engine->distributor();
  if (distributor == nullptr) return;
  const auto held = Engine::lock();
  action(*distributor, pieces_of(view.general()));
}

}  // namespace

void check_on_all_ranks(std::string_view routine, const Matrix<>& matrix, bool is_written,
                        const std::function<void()>& more_checks) {
  if (!Engine::find()) {
    more_checks();
    if (matrix.empty() || !matrix.storage()->home()) return;
  }
  Engine::current()->check_matrix(routine, matrix, is_written, more_checks);
}

void check_options_alike(std::string_view routine, const std::string& description) {
  if (has_other_ranks()) Engine::current()->cluster()->check_alike(routine, "options", description);
}

void check_ranks_in_step() {
  const std::shared_ptr<Engine> engine = Engine::current();
  if (const Distributor* const distributor = engine->distributor())
    engine->cluster()->check_in_step(Cluster::Purpose::Submit, distributor->digest());
}

std::optional<int> rank_of(const Matrix<>& view) {
  const std::vector<int> ranks = ranks_of(view.general().block({0, 1}, {0, 1}));
  return ranks.empty() ? std::nullopt : std::optional(ranks.front());
}

std::vector<int> ranks_of(const Matrix<>& view) {
  std::vector<int> ranks{0};
  with_tiles(view, [&](Distributor&, std::span<const Piece> pieces) {
    ranks.clear();
    for (const Piece& piece : pieces) {
      const int host = piece.storage->whereabouts(piece.tile).host();
      if (host != no_rank && !std::ranges::contains(ranks, host)) ranks.push_back(host);
    }
  });
  return ranks;
}

void on_one_rank(const Matrix<>& view, int priority, const std::function<void()>& submit_tasks) {
  with_tiles(view, [](Distributor& distributor, std::span<const Piece> pieces) { distributor.lend(pieces); });
  const auto give_back = [&] {
    with_tiles(view, [&](Distributor& distributor, std::span<const Piece> pieces) {
      distributor.give_back(pieces, priority);
    });
  };
  try {
    submit_tasks();
  } catch (...) {
    give_back();
    throw;
  }
  give_back();
}

void drop_copies(const Matrix<>& view) {
  if (view.storage() == nullptr) refuse("drop_copies", "view", "moved from", "be a matrix");
  if (!view.storage()->is_settled()) return;
  with_tiles(view, [&](Distributor& distributor, std::span<const Piece> pieces) {
    if (view.storage()->is_temporary() || distributor.has_met(*view.storage()))
      distributor.drop_copies(pieces);
  });
}

}  // namespace basalt::tile
