// One backward Euler step of u_t + v u_x = u_xx + u_yy on the unit square, with u = 0 on the boundary and
// central differences, for a batch of flow speeds v.
#pragma once

#include <basalt/types.hpp>
#include <basalt/views.hpp>

#include <cmath>
#include <numbers>
#include <vector>

namespace demo {

using basalt::Index;

/// Points are numbered across the flow first, so kl = ku = `width`.
struct Grid {
  Index length = 0;
  Index width = 0;

  [[nodiscard]] Index points() const { return length * width; }
};

/// The three-point stencil of −u'' + v u' along one axis.
class Axis {
 public:
  Axis(Index points, double speed)
      : spacing_(1 / static_cast<double>(points + 1)), drift_(speed * spacing_ / 2) {}

  [[nodiscard]] double before() const { return -(1 + drift_) / (spacing_ * spacing_); }
  [[nodiscard]] double centre() const { return 2 / (spacing_ * spacing_); }
  [[nodiscard]] double after() const { return -(1 - drift_) / (spacing_ * spacing_); }

  /// The smoothest eigenvector at point i, and its eigenvalue: a tridiagonal Toeplitz matrix has them in
  /// closed form.
  [[nodiscard]] double mode(Index i) const {
    const auto place = static_cast<double>(i + 1);
    return std::pow(before() / after(), place / 2) * std::sin(std::numbers::pi * spacing_ * place);
  }
  [[nodiscard]] double decay_rate() const {
    return centre() - 2 * std::sqrt(before() * after()) * std::cos(std::numbers::pi * spacing_);
  }

 private:
  double spacing_;
  double drift_;
};

/// Packed members. The step starts from an eigenvector, so its exact result is known.
struct Channels {
  Grid grid;
  Index count = 0;
  std::vector<double> matrices;
  std::vector<double> initial;
  std::vector<double> exact;
};

inline Channels make_channels(Grid grid, Index count) {
  constexpr double time_step = 0.01;
  constexpr double top_speed = 10;
  const Index n = grid.points();
  const Index ld = basalt::band_rows(grid.width, grid.width);
  Channels channels{grid, count, std::vector<double>(ld * n * count), {}, {}};

  for (Index member = 0; member < count; ++member) {
    const Axis along(grid.length, top_speed * static_cast<double>(member) / static_cast<double>(count));
    const Axis across(grid.width, 0);
    const double damping = 1 + time_step * (along.decay_rate() + across.decay_rate());
    for (Index point = 0; point < n; ++point) {
      const auto coupling = [&](Index other) -> double& {
        return channels
            .matrices[member * ld * n + basalt::band_offset(point, other, grid.width, grid.width, ld)];
      };
      const Index x = point / grid.width;
      const Index y = point % grid.width;
      coupling(point) = 1 + time_step * (along.centre() + across.centre());
      if (x > 0) coupling(point - grid.width) = time_step * along.before();
      if (x + 1 < grid.length) coupling(point + grid.width) = time_step * along.after();
      if (y > 0) coupling(point - 1) = time_step * across.before();
      if (y + 1 < grid.width) coupling(point + 1) = time_step * across.after();
      channels.initial.push_back(along.mode(x) * across.mode(y));
      channels.exact.push_back(channels.initial.back() / damping);
    }
  }
  return channels;
}

}  // namespace demo
