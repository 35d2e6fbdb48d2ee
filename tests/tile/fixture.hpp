// The tile tests run on whatever StarPU's environment variables choose: any scheduler, with or without GPUs.
#pragma once

#include <basalt/basalt.hpp>
#include <basalt/tile.hpp>

#include <gtest/gtest.h>

#include <optional>

#include "dense/lapack.hpp"
#include "support/mismatch.hpp"
#include "support/random.hpp"
#include "support/tabulate.hpp"

namespace basalt::test {

/// What the next `runtime()` starts with.
tile::RuntimeOptions& runtime_options();
/// Started on first use, and kept for later tests.
tile::Runtime& runtime();
void stop_runtime();
bool has_gpu();
/// The info of the Failure that the next wait must throw.
Info failure_at_wait();

enum class Home : char { Host, Owned, Gpu };

/// A matrix within a larger one, whose other entries must not change.
class Placed {
 public:
  Placed(Precision precision, const Matrix& values, Home home, tile::Shape tile, Index margin);

  tile::Matrix<> operator*() const { return view_; }
  const tile::Matrix<>* operator->() const { return &view_; }
  /// Waits.
  [[nodiscard]] Matrix values();

 private:
  [[nodiscard]] tile::Matrix<> wrapped(void* data, tile::Shape tile) const;

  Precision precision_;
  Index margin_;
  Matrix whole_;
  Bytes bytes_;
  std::optional<Buffer<std::byte>> on_gpu_;
  tile::Matrix<> tiled_;
  Home home_;
  tile::Matrix<> view_;
};

class TileTest : public testing::TestWithParam<Precision> {
 protected:
  void SetUp() override { runtime(); }

  static Precision precision() { return GetParam(); }
  static bool is_complex() { return Arithmetic(precision()).is_complex; }
  Random& random() { return random_; }
  Index any_size() { return random_.integer(1, 40); }

  /// Anywhere, with small tiles of any shape.
  Placed place(const Matrix& values);
  /// With tiles that begin at its corner. Sizes of 0 are left open.
  Placed place(const Matrix& values, tile::Shape tile);

  /// Hermitian, with a dominant diagonal.
  Matrix definite(Index n);

  /// That no entry is further off than rounding in sums of `length` terms explains.
  static testing::AssertionResult is_close(const Matrix& found, const Matrix& expected, Index length);

 private:
  Home any_home();

  Random random_{precision(), static_cast<std::uint32_t>(GTEST_FLAG_GET(random_seed))};
};

/// All that a matrix with a structure stands for.
Matrix meaning(const Matrix& stored, tile::Structure structure, Uplo uplo);
/// With `other`'s entries, or else NaN, outside the triangle.
Matrix in_triangle(const Matrix& a, Uplo uplo, const Matrix* other = nullptr);
Matrix applied(Op op, const Matrix& a);
Matrix sum(Number alpha, const Matrix& a, Number beta, const Matrix& b);
Matrix part(const Matrix& a, tile::Range rows, tile::Range columns);
bool is_all_nan(const Matrix& a);

inline constexpr std::array all_ops{Op::NoTrans, Op::Trans, Op::ConjTrans};
inline constexpr std::array both_sides{Side::Left, Side::Right};
inline constexpr std::array both_triangles{Uplo::Lower, Uplo::Upper};

}  // namespace basalt::test

#define BASALT_TILE_SUITE(Suite, Fixture)                                                                    \
  class Suite : public Fixture {};                                                                           \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values(Precision::S, Precision::D, Precision::C, Precision::Z), \
                           [](const auto& given) { return std::string(1, static_cast<char>(given.param)); })
