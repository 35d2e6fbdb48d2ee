// Solves 1,000 tridiagonal systems in one call.
#include <basalt/basalt.hpp>

#include <iostream>
#include <vector>

int main() {
  using basalt::Index;
  const Index n = 99;
  const Index kl = 1;
  const Index ku = 1;
  const Index count = 1000;
  const Index ld = basalt::band_rows(kl, ku);

  // Each member is the second-difference matrix, in LAPACK's band storage.
  std::vector<double> bands(ld * n * count, -1.0);
  for (Index member = 0; member < count; ++member) {
    for (Index j = 0; j < n; ++j) bands[member * ld * n + basalt::band_offset(j, j, kl, ku, ld)] = 2.0;
  }

  const auto queue = basalt::Queue::cpu();  // or Queue::cuda()
  basalt::Buffer a(queue, bands);
  basalt::Buffer b(queue, std::vector<double>(n * count, 1.0));
  basalt::Buffer<basalt::Pivot> pivots(queue, n * count);
  basalt::Buffer<basalt::Info> info(queue, count);

  basalt::gbsv(queue, basalt::BandBatch<double>::packed(a.data(), n, kl, ku, count),
               basalt::VectorBatch<basalt::Pivot>::packed(pivots.data(), n, count),
               basalt::MatrixBatch<double>::packed(b.data(), n, 1, count), info);

  std::cout << "info = " << info.to_host()[0] << ", x[49] = " << b.to_host()[49] << '\n';  // 0 and 1250
}
