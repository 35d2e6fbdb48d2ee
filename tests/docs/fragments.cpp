// Gives each C or C++ block of the README and the manual that is not a whole program its surroundings, and
// runs it.
#include <basalt/tuning.h>
#include <basalt/basalt.hpp>
#include <basalt/tile.hpp>
#include <basalt/tuning.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

namespace tile = basalt::tile;
using basalt::Index;
using basalt::Op;
using basalt::Side;
using basalt::Uplo;

// NOLINTBEGIN(readability-identifier-naming): the pages choose these names.

void expect(const char* block, double actual, double expected) {
  if (!(std::abs(actual - expected) < 1e-13)) throw std::runtime_error(block);
}

/// Gives `block` the views of the system 2 x = 6 on a queue's device.
template <class Block>
void with_band_system(const char* name, const basalt::Queue& queue, const Block& block) {
  basalt::Buffer a(queue, std::vector<double>{2});
  basalt::Buffer b(queue, std::vector<double>{6});
  basalt::Buffer<basalt::Pivot> pivots(queue, 1);
  basalt::Buffer<basalt::Info> info(queue, 1);
  block(basalt::BandBatch<double>::packed(a.data(), 1, 0, 0, 1),
        basalt::VectorBatch<basalt::Pivot>::packed(pivots.data(), 1, 1),
        basalt::MatrixBatch<double>::packed(b.data(), 1, 1, 1), info);
  expect(name, b.to_host()[0], 3);
}

void batched_blocks() {
  with_band_system("README", basalt::Queue::cpu(), [](auto A, auto pivots, auto B, auto& info) {
#include "README-1.inc"
  });
  if (!std::ranges::contains(basalt::devices(), basalt::DeviceKind::OpenMp, &basalt::Device::kind)) return;
  with_band_system("openmp", basalt::Queue::openmp(), [](auto a, auto pivots, auto b, auto& info) {
#include "openmp-1.inc"
  });
}

std::string variant_in_cpp(const basalt::Queue& queue) {
  using basalt::Precision;
  using basalt::Routine;
#include "tuning-1.inc"
  return std::string(variant.kernel);
}

void tuning_blocks() {
  basalt_queue queue = nullptr;
  basalt_queue_create_cpu(0, &queue);
#include "tuning-2.inc"
  basalt_queue_destroy(queue);
  expect("tuning", status == 0 && variant.kernel == variant_in_cpp(basalt::Queue::cpu()), 1);
}

// The user's kernel. The runtime here has no GPU, so it is never called.
constexpr int cudaSuccess = 0;
int launch_scale(void* /*stream*/, double /*factor*/, double* /*a*/, Index /*m*/, Index /*n*/, Index /*ld*/) {
  return cudaSuccess + 1;
}

#include "tasks-1-struct.inc"

void tile_blocks() {
  // The rows of A are (3, 4), (4, -3), (6, 8) and (8, -6).
  std::vector<double> a{3, 4, 6, 8, 4, -3, 8, -6};
  std::vector<double> b{1, 0, 0, 1};
  std::vector<double> c(4);
  const tile::Runtime runtime({.gpus = 0});
  const auto B = tile::Matrix<double>::wrap(b.data(), 2, 2, 2, {.tile = {2, 2}});
  const auto C = tile::Matrix<double>::wrap(c.data(), 2, 2, 2, {.tile = {2, 2}});
  {
    const auto A = tile::Matrix<double>::wrap(a.data(), 4, 2, 4, {.tile = {2, 2}});
    const tile::Matrix<double> T(2, 2, {2, 2});
    const Index i = 1;
    const Index j = 0;
#include "tasks-1.inc"
#include "tasks-2.inc"
    runtime.wait();
    expect("tasks: Symm", c[2], 4);
    expect("tasks: Scale and Unmlq", std::abs(a[2]), 5);
  }
  const auto& A = B;
  std::ranges::copy(c, b.begin());
#include "tiles-3.inc"
  runtime.wait();
  expect("tiles: L", std::abs(b[0]), 5);
  expect("tiles: C", std::hypot(c[0], c[1]), 5);
}

// NOLINTEND(readability-identifier-naming)

}  // namespace

int main() try {
  batched_blocks();
  tuning_blocks();
  tile_blocks();
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
