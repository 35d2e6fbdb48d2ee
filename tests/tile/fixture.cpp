#include "tile/fixture.hpp"

#include <algorithm>
#include <cstdlib>

namespace basalt::test {
namespace {

constexpr Number guard = 777;

std::optional<tile::Runtime> shared_runtime;

struct RuntimeEnvironment : testing::Environment {
  void TearDown() override { stop_runtime(); }
};

[[maybe_unused]] const auto* const environment = testing::AddGlobalTestEnvironment(new RuntimeEnvironment);

Matrix with_margin(const Matrix& a, Index margin) {
  return tabulate(a.rows() + 2 * margin, a.columns() + margin, [&](Index i, Index j) {
    return i >= margin && i < margin + a.rows() && j >= margin ? a(i - margin, j - margin) : guard;
  });
}

}  // namespace

tile::RuntimeOptions& runtime_options() {
  static tile::RuntimeOptions options;
  return options;
}

tile::Runtime& runtime() {
  if (!shared_runtime) shared_runtime.emplace(runtime_options());
  require(std::getenv("BASALT_REQUIRE_CUDA") == nullptr ||
              std::ranges::contains(shared_runtime->workers(), DeviceKind::Cuda),
          "the runtime has no GPU");
  return *shared_runtime;
}

void stop_runtime() { shared_runtime.reset(); }

bool has_gpu() { return std::ranges::contains(runtime().workers(), DeviceKind::Cuda); }

Info failure_at_wait() {
  try {
    runtime().wait();
  } catch (const tile::Failure& failure) {
    return failure.info();
  }
  throw Mismatch("no Failure was thrown");
}

Placed::Placed(Precision precision, const Matrix& values, Home home, tile::Shape tile, Index margin)
    : precision_(precision),
      margin_(margin),
      whole_(with_margin(values, margin)),
      bytes_(whole_.encode(precision)),
      tiled_(wrapped(bytes_.data(), tile)),
      home_(home),
      view_(tiled_) {
  if (home == Home::Gpu) tiled_ = wrapped(on_gpu_.emplace(Queue::cuda(), bytes_).data(), tile);
  if (home == Home::Owned) {
    tiled_ = with_scalar(precision, [&]<class T>() -> tile::Matrix<> {
      return tile::Matrix<T>(whole_.rows(), whole_.columns(), tile);
    });
    tile::copy(view_, tiled_);
    runtime().wait();
  }
  view_ = tiled_.block({margin, values.rows()}, {margin, values.columns()});
}

tile::Matrix<> Placed::wrapped(void* data, tile::Shape tile) const {
  return with_scalar(precision_, [&]<class T>() -> tile::Matrix<> {
    return tile::Matrix<T>::wrap(static_cast<T*>(data), whole_.rows(), whole_.columns(),
                                 std::max<Index>(whole_.rows(), 1), {.tile = tile});
  });
}

Matrix Placed::values() {
  if (home_ == Home::Owned) tile::copy(tiled_, wrapped(bytes_.data(), tiled_.tile_shape()));
  runtime().wait();
  if (on_gpu_) bytes_ = on_gpu_->to_host();
  whole_.decode(precision_, bytes_);
  Matrix inner = part(whole_, {margin_, view_.rows()}, {margin_, view_.columns()});
  require(identical(whole_, with_margin(inner, margin_)), "entries outside the view have changed");
  return inner;
}

Home TileTest::any_home() { return static_cast<Home>(random_.integer(0, has_gpu() ? 2 : 1)); }

Placed TileTest::place(const Matrix& values) {
  const Index rows = random_.integer(0, 5) == 0 ? 100 : random_.integer(5, 17);
  return {precision(), values, any_home(), {rows, random_.integer(5, 17)}, random_.integer(0, 3)};
}

Placed TileTest::place(const Matrix& values, tile::Shape tile) {
  return {precision(), values, any_home(), tile, 0};
}

Matrix TileTest::definite(Index n) {
  Matrix a = meaning(random_.matrix(n, n), tile::Structure::Hermitian, Uplo::Lower);
  for (Index j = 0; j < n; ++j) a(j, j) = 4 * std::ceil(std::sqrt(static_cast<double>(n)));
  return a;
}

testing::AssertionResult TileTest::is_close(const Matrix& found, const Matrix& expected, Index length) {
  if (found.rows() != expected.rows() || found.columns() != expected.columns())
    return testing::AssertionFailure() << "the shapes differ";
  double scale = 0;
  for (const Number entry : expected.entries()) scale = std::max(scale, magnitude(entry));
  const double tolerance =
      30 * std::sqrt(static_cast<double>(length + 1)) * Arithmetic(precision()).epsilon * scale;
  for (Index j = 0; j < found.columns(); ++j) {
    for (Index i = 0; i < found.rows(); ++i) {
      if (identical(found(i, j), rounded(precision(), expected(i, j))) ||
          magnitude(found(i, j) - expected(i, j)) <= tolerance)
        continue;
      return testing::AssertionFailure()
             << "entry (" << i << ", " << j << ") of " << found.rows() << " x " << found.columns() << " is "
             << found(i, j) << ", not " << expected(i, j);
    }
  }
  return testing::AssertionSuccess();
}

Matrix meaning(const Matrix& stored, tile::Structure structure, Uplo uplo) {
  using enum tile::Structure;
  return tabulate(stored.rows(), stored.columns(), [&](Index i, Index j) -> Number {
    if (i == j && structure == UnitTriangular) return 1;
    if (i == j) return structure == Hermitian ? stored(i, j).real() : stored(i, j);
    if (structure == General || (i > j) == (uplo == Uplo::Lower)) return stored(i, j);
    return structure == Symmetric ? stored(j, i) : structure == Hermitian ? std::conj(stored(j, i)) : 0;
  });
}

Matrix in_triangle(const Matrix& a, Uplo uplo, const Matrix* other) {
  return tabulate(a.rows(), a.columns(), [&](Index i, Index j) {
    return i == j || (i > j) == (uplo == Uplo::Lower) ? a(i, j)
           : other != nullptr                         ? (*other)(i, j)
                                                      : not_a_number;
  });
}

Matrix applied(Op op, const Matrix& a) { return op == Op::NoTrans ? a : transposed(a, op == Op::ConjTrans); }

Matrix sum(Number alpha, const Matrix& a, Number beta, const Matrix& b) {
  return tabulate(a.rows(), a.columns(), [&](Index i, Index j) { return alpha * a(i, j) + beta * b(i, j); });
}

Matrix part(const Matrix& a, tile::Range rows, tile::Range columns) {
  return tabulate(rows.size, columns.size,
                  [&](Index i, Index j) { return a(rows.first + i, columns.first + j); });
}

bool is_all_nan(const Matrix& a) {
  return std::ranges::all_of(a.entries(), [](Number entry) { return std::isnan(entry.real()); });
}

}  // namespace basalt::test
