// Integrates many stiff cells with CVODE, once with Basalt's solver and once with CVODE's own band solver.
// Usage: basalt-stiff-cells [CELLS]
#include <basalt/sundials.h>

#include <cvode/cvode.h>
#include <fmt/core.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_band.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <numeric>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace {

using Index = std::int64_t;

/// In each cell, species i turns into i + 1 and back, at rates from 1 to 10,000, and pairs of it decay. With
/// crowding, it also decays on meeting any other species, which makes the Jacobian dense.
struct Chemistry {
  Index species;
  Index cells;
  double crowding;

  [[nodiscard]] Index width() const { return crowding == 0 ? 1 : species - 1; }

  [[nodiscard]] double rate(Index cell, Index i) const {
    constexpr double rates[] = {1e4, 1, 1e3, 10, 1e2};
    return i < 0 || i >= species - 1 ? 0 : rates[i % 5] * (1 + static_cast<double>(cell % 101) / 100);
  }

  void derivative(const double* y, double* f) const {
    for (Index cell = 0; cell < cells; ++cell, y += species, f += species) {
      const double total = std::reduce(y, y + species);
      double inflow = 0;
      for (Index i = 0; i < species; ++i) {
        const double outflow = i + 1 < species ? rate(cell, i) * (y[i] - y[i + 1] / 2) : 0;
        f[i] = inflow - outflow - y[i] * (y[i] + crowding * total);
        inflow = outflow;
      }
    }
  }

  /// Adds to `entry(cell, i, j)`, which CVODE has cleared.
  template <class Entry>
  void jacobian(const double* y, const Entry& entry) const {
    for (Index cell = 0; cell < cells; ++cell, y += species) {
      const double total = std::reduce(y, y + species);
      for (Index i = 0; i < species; ++i) {
        entry(cell, i, i) -= rate(cell, i) + rate(cell, i - 1) / 2 + 2 * y[i] + crowding * total;
        if (i > 0) entry(cell, i, i - 1) += rate(cell, i - 1);
        if (i + 1 < species) entry(cell, i, i + 1) += rate(cell, i) / 2;
        for (Index j = 0; crowding != 0 && j < species; ++j) entry(cell, i, j) -= crowding * y[i];
      }
    }
  }
};

int derivative(double /*time*/, N_Vector y, N_Vector f, void* data) {
  static_cast<const Chemistry*>(data)->derivative(N_VGetArrayPointer(y), N_VGetArrayPointer(f));
  return 0;
}

int jacobian(double /*time*/, N_Vector y, N_Vector /*f*/, SUNMatrix matrix, void* data, N_Vector /*scratch*/,
             N_Vector /*scratch*/, N_Vector /*scratch*/) {
  const auto& chemistry = *static_cast<const Chemistry*>(data);
  if (const basalt_blocks blocks = basalt_sunmatrix_blocks(matrix); blocks.origin != nullptr) {
    chemistry.jacobian(N_VGetArrayPointer(y), [&](Index cell, Index i, Index j) -> double& {
      return BASALT_BLOCK_ENTRY(blocks, cell, i, j);
    });
  } else {
    chemistry.jacobian(N_VGetArrayPointer(y), [&](Index cell, Index i, Index j) -> double& {
      return SM_ELEMENT_B(matrix, cell * chemistry.species + i, cell * chemistry.species + j);
    });
  }
  return 0;
}

void check(int result) {
  if (result != 0) throw std::runtime_error(fmt::format("a call returned {}", result));
}

struct Outcome {
  std::vector<double> y;
  long steps = 0;
  double seconds = 0;
};

/// Uses CVODE's band solver if the queue is null.
Outcome integrate(Chemistry chemistry, basalt_queue queue, SUNContext context) {
  const Index n = chemistry.species;
  const Index width = chemistry.width();
  Outcome outcome{std::vector<double>(n * chemistry.cells)};
  for (Index cell = 0; cell < chemistry.cells; ++cell) outcome.y[cell * n] = 1;
  N_Vector y = N_VMake_Serial(std::ssize(outcome.y), outcome.y.data(), context);

  SUNMatrix matrix = nullptr;
  SUNLinearSolver solver = nullptr;
  if (queue == nullptr) {
    matrix = SUNBandMatrix(std::ssize(outcome.y), width, width, context);
    solver = SUNLinSol_Band(y, matrix, context);
  } else {
    check(width == n - 1
              ? basalt_sunmatrix_create_dense(queue, n, chemistry.cells, context, &matrix)
              : basalt_sunmatrix_create_band(queue, n, width, width, chemistry.cells, context, &matrix));
    check(basalt_sunlinsol_create(matrix, &solver));
  }

  void* cvode = CVodeCreate(CV_BDF, context);
  check(CVodeInit(cvode, derivative, 0, y));
  check(CVodeSetUserData(cvode, &chemistry));
  check(CVodeSStolerances(cvode, 1e-5, 1e-8));
  check(CVodeSetLinearSolver(cvode, solver, matrix));
  check(CVodeSetJacFn(cvode, jacobian));
  const auto start = std::chrono::steady_clock::now();
  double time = 0;
  check(CVode(cvode, 1, y, &time, CV_NORMAL));
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  check(CVodeGetNumSteps(cvode, &outcome.steps));

  CVodeFree(&cvode);
  SUNLinSolFree(solver);
  SUNMatDestroy(matrix);
  N_VDestroy(y);
  return outcome;
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view text = argc > 1 ? argv[1] : "10000";
  Index cells = 0;
  const char* const end = std::from_chars(text.begin(), text.end(), cells).ptr;
  if (end != text.end() || cells < 1 || cells > 10'000'000)
    throw std::runtime_error("CELLS must be from 1 to 10000000");
  SUNContext context = nullptr;
  basalt_queue queue = nullptr;
  check(
      SUNContext_Create(0, &context));  // NOLINT(modernize-use-nullptr): an MPI_Comm or an int in SUNDIALS 7
  check(basalt_queue_create_cpu(0, &queue));

  bool agree = true;
  fmt::print("{:<12} {:>7} {:>6} {:>10} {:>10} {:>11}\n", "blocks", "species", "steps", "Basalt, s",
             "CVODE, s", "difference");
  for (const Chemistry& chemistry : {Chemistry{8, cells, 1}, Chemistry{8, cells, 0}}) {
    const Outcome ours = integrate(chemistry, queue, context);
    const Outcome theirs = integrate(chemistry, nullptr, context);
    double difference = 0;
    for (std::size_t i = 0; i < ours.y.size(); ++i) {
      const double relative = std::abs(ours.y[i] / theirs.y[i] - 1);
      difference = std::max(difference, relative);
      agree = agree && relative < 1e-7;
    }
    fmt::print("{:<12} {:>7} {:>6} {:>10.2f} {:>10.2f} {:>11.1e}\n",
               chemistry.width() == 1 ? "tridiagonal" : "dense", chemistry.species, ours.steps, ours.seconds,
               theirs.seconds, difference);
  }
  check(basalt_queue_destroy(queue));
  check(SUNContext_Free(&context));
  return agree ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "basalt-stiff-cells: {}\n", error.what());
  return 1;
}
