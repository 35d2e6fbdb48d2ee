#include "tile/tiling.hpp"

#include <algorithm>

#include "tile/runtime/engine.hpp"

namespace basalt::tile {
namespace {

Shape turned_if(bool is_transposed, Shape shape) {
  return is_transposed ? Shape{shape.columns, shape.rows} : shape;
}

void settle(Storage& storage, const Window& window, Use use) {
  if (storage.is_settled()) return;
  const Shape whole = turned_if(window.is_transposed, {std::max<Index>(storage.whole().rows.size, 1),
                                                       std::max<Index>(storage.whole().columns.size, 1)});
  const Shape tile = turned_if(window.is_transposed, suited_tile(use, whole, storage, current_machine()));
  const auto held = Engine::lock();
  storage.settle(tile);
}

}  // namespace

void settle(const Matrix<>& view, Use use) { settle(*view.storage(), view.window(), use); }

void settle_as_one_tile(const Matrix<>& view) {
  Storage& storage = *view.storage();
  const auto held = Engine::lock();
  storage.settle({storage.whole().rows.size, storage.whole().columns.size});
}

void settle_alike(const Matrix<>& a, const Matrix<>& b) {
  if (a.empty() || current_machine().ranks == 1) return;
  // A part of a matrix says nothing of the tiles that suit all of it.
  const auto can_follow = [](const Matrix<>& view) {
    const Window& whole = view.storage()->whole();
    return !view.storage()->is_settled() &&
           view.rows() * view.columns() == whole.rows.size * whole.columns.size;
  };
  if (!can_follow(a) && !can_follow(b)) return;
  const bool a_leads = !can_follow(a);
  const Shape tile = (a_leads ? a : b).tile_shape();
  const Matrix<>& other = a_leads ? b : a;
  const auto held = Engine::lock();
  other.storage()->settle(turned_if(other.window().is_transposed, tile));
}

Shape detail::tile_shape(Storage& storage, const Window& window) {
  settle(storage, window, storage.whole().structure == Structure::General ? Use::Products : Use::Cholesky);
  return turned_if(window.is_transposed, storage.tile());
}

bool is_long_to_copy(const Matrix<>& panel) {
  return panel.tile_rows() > 1 && !panel.storage()->is_resident() && panel.rows() > 16 * panel.columns();
}

TaskOptions for_panel(TaskOptions options, const Matrix<>& panel) {
  constexpr Index least_entries = 1 << 17;
  if (panel.tile_rows() == 1 || panel.rows() * panel.columns() < least_entries) return options;
  const std::shared_ptr<Engine> engine = Engine::current();
  const auto& workers = engine->workers();
  if (std::ranges::contains(workers, DeviceKind::Cuda, &StarpuWorker::kind)) return options;
  // Independent factorisations should not all wait for the same one.
  const StarpuWorker& worker = workers[panel.storage()->serial_number() % std::ssize(workers)];
  if (worker.is_usable()) options.worker = worker.number();
  return options;
}

Matrix<> temporary(Element element, Index rows, Index columns, Shape tile) {
  const Window whole{element, {0, rows}, {0, columns}};
  return {std::make_shared<Storage>(whole, tile.rows > 0 ? tile : Shape{rows, columns}), whole};
}

}  // namespace basalt::tile
