#include "band/generators.hpp"

#include "band/oracle.hpp"

namespace basalt::test {

BandSystem random_band(Random& random, const Shape& shape) {
  // The condition number of a lopsided band grows exponentially with the number of weak diagonal entries.
  const Index weak_columns = shape.kl == shape.ku ? shape.n : 40;
  const double strong = 2 * std::sqrt(static_cast<double>(shape.kl + shape.ku + 1));
  BandSystem system(shape);
  system.for_each_entry([&](Index i, Index j) { system.a(i, j) = random.number(); });
  for (Index j = 0; j < shape.steps(); ++j) {
    const double size = random.integer(1, shape.n) <= weak_columns ? random.real(0.5, 1) : strong;
    system.a(j, j) = rounded(random.precision(), system.a(j, j) * (size / std::abs(system.a(j, j))));
  }
  return system;
}

BandSystem tied_band(Random& random, const Shape& shape, bool is_toeplitz) {
  // A matrix with one run of ones in each column is totally unimodular, and units keep it so.
  std::vector<Number> row_units(shape.m, 1);
  for (Number& unit : row_units) unit = is_toeplitz ? 1 : random.unit();
  BandSystem system(shape);
  for (Index j = 0; j < shape.n; ++j) {
    const Index first = is_toeplitz ? 0 : j + random.integer(-shape.ku, std::min<Index>(shape.kl, 1));
    const Index end = is_toeplitz ? shape.m : j + 1 + random.integer(0, shape.kl);
    const Number scale = is_toeplitz ? 1 : random.unit() * std::exp2(random.integer(-3, 3));
    for (Index i = std::max(first, shape.first_row(j)); i < std::min(end, shape.end_row(j)); ++i) {
      system.a(i, j) = row_units[i] * scale;
    }
  }
  return system;
}

BandSystem last_bit_band(Random& random, const Shape& shape) {
  const Arithmetic arithmetic(random.precision());
  const Index block = shape.kl + 1;
  BandSystem system = random_band(random, shape);
  system.for_each_entry([&](Index i, Index j) {
    if (i / block != j / block) {
      system.a(i, j) = 0;
    } else if (j % block == 0) {
      const double size = random.integer(0, block) < 2 ? 1 + arithmetic.epsilon : 1;
      const double imaginary = arithmetic.is_complex ? static_cast<double>(random.integer(0, 2)) / 4 : 0;
      system.a(i, j) = random.unit() * Number(size - imaginary, imaginary);
    }
  });
  return system;
}

BandSystem with_right_hand_sides(Random& random, BandSystem system, Index nrhs, Op op) {
  system.b = multiply(op, system, random.matrix(system.shape.n, nrhs));
  for (Number& entry : system.b.entries()) entry = rounded(random.precision(), entry);
  return system;
}

}  // namespace basalt::test
