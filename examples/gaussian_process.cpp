// The log-likelihood of a Gaussian process, for one choice of parameters after another. A task of this
// program makes the covariance matrix tile by tile, and Basalt's tasks factor it as the tiles appear. Usage:
// basalt-gaussian-process [POINTS [EVALUATIONS]]
#include <basalt/tile.hpp>

#include <fmt/core.h>
#include <sys/resource.h>

#include <cmath>
#include <iostream>
#include <numbers>
#include <random>

namespace {

namespace tile = basalt::tile;
using basalt::Index;
using Matrix = tile::Matrix<double>;

struct Parameters {
  double range;
  /// Added to the diagonal. An optimiser may well try a negative one.
  double nugget;
};

/// exp(-distance / range).
struct Covariance {
  static constexpr const char* name = "covariance";

  static void cpu(tile::Worker& /*worker*/, const tile::Write<double>& out, std::span<const double> places,
                  Parameters parameters) {
    for (Index j = 0; j < out.columns(); ++j) {
      for (Index i = 0; i < out.rows(); ++i) {
        const Index row = out.first_row() + i;
        const Index column = out.first_column() + j;
        out(i, j) = std::exp(-std::abs(places[row] - places[column]) / parameters.range) +
                    (row == column ? parameters.nugget : 0);
      }
    }
  }

  static double flops(tile::Shapes of) { return 200.0 * static_cast<double>(of[0].rows * of[0].columns); }
};

/// Empty if the covariance is not positive definite.
std::optional<double> log_likelihood(const tile::Runtime& runtime, std::span<const double> places,
                                     std::span<const double> values, Parameters parameters) {
  const Index n = std::ssize(places);
  const Matrix covariance(tile::Structure::Hermitian, basalt::Uplo::Lower, n);
  for (Index j = 0; j < covariance.tile_columns(); ++j) {
    for (Index i = j; i < covariance.tile_rows(); ++i)
      tile::submit<Covariance>(covariance(i, j).general(), places, parameters);
  }
  const Matrix whitened(n, 1);
  tile::copy(Matrix::wrap(values.data(), n, 1, n), whitened);
  tile::potrf(covariance);
  tile::trsm(basalt::Side::Left, 1, covariance.triangular(basalt::Uplo::Lower), whitened);
  std::future<double> log_determinant = tile::log_determinant(covariance);
  std::future<double> length = tile::norm(tile::Norm::Frobenius, whitened);
  try {
    runtime.wait();
  } catch (const tile::Failure&) {
    return std::nullopt;
  }
  return -(std::pow(length.get(), 2) + log_determinant.get() +
           static_cast<double>(n) * std::log(2 * std::numbers::pi)) /
         2;
}

/// With no nugget, this process is a Markov chain. So it is drawn step by step, which also gives its
/// likelihood.
struct Sample {
  static constexpr double range = 0.1;

  std::vector<double> places;
  std::vector<double> values;
  double log_likelihood = 0;

  explicit Sample(Index n) {
    std::mt19937 random(1);
    for (Index i = 0; i < n; ++i) {
      const double step = std::uniform_real_distribution(0.01, 0.05)(random);
      const double correlation = i == 0 ? 0 : std::exp(-step / range);
      const double variance = 1 - correlation * correlation;
      const double noise = std::normal_distribution()(random);
      places.push_back(i == 0 ? 0 : places.back() + step);
      values.push_back((i == 0 ? 0 : correlation * values.back()) + std::sqrt(variance) * noise);
      log_likelihood -= (noise * noise + std::log(2 * std::numbers::pi * variance)) / 2;
    }
  }
};

double peak_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

}  // namespace

int main(int argc, char** argv) try {
  const Index n = argc > 1 ? std::stol(argv[1]) : 1000;
  const Index evaluations = argc > 2 ? std::stol(argv[2]) : 1000;
  const Sample sample(n);
  const tile::Runtime runtime;
  const double exact = log_likelihood(runtime, sample.places, sample.values, {Sample::range, 0}).value();
  fmt::print("log-likelihood at the true parameters: {:.9f}, and by the chain's steps {:.9f}\n", exact,
             sample.log_likelihood);

  std::mt19937 random(2);
  Parameters best{};
  double highest = -std::numeric_limits<double>::infinity();
  Index indefinite = 0;
  double early_megabytes = 0;
  for (Index turn = 0; turn < evaluations; ++turn) {
    const Parameters tried{std::uniform_real_distribution(0.02, 0.3)(random),
                           std::uniform_real_distribution(-0.1, 0.2)(random)};
    const std::optional<double> found = log_likelihood(runtime, sample.places, sample.values, tried);
    if (!found) ++indefinite;
    if (found > highest) std::tie(highest, best) = std::pair(*found, tried);
    if (turn == evaluations / 10) early_megabytes = peak_megabytes();
  }
  fmt::print("best of {} ({} indefinite): {:.3f} at range {:.3f}, nugget {:.3f}\n", evaluations, indefinite,
             highest, best.range, best.nugget);
  fmt::print("peak memory: {:.0f} MB after a tenth, {:.0f} MB at the end\n", early_megabytes,
             peak_megabytes());
  return std::abs(exact / sample.log_likelihood - 1) < 1e-10 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "basalt-gaussian-process: " << error.what() << '\n';
  return 1;
}
