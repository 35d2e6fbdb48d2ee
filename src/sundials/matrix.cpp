#include <algorithm>
#include <limits>
#include <vector>

#include "blocks.hpp"

namespace basalt::sundials {
namespace {

SUNMatrix create(const Shape& shape, SUNContext context);

/// A = factor A + B, with each block's array as one column. B may be null. A factor of 0 does not read A.
void scale_add(const Blocks& a, double factor, const double* b) {
  const Shape& shape = a.shape;
  const Index size = shape.stride();
  check(basalt_dgemm_strided(shape.queue, 'N', 'N', size, 1, b == nullptr ? 0 : 1, 1, b, size, size,
                             a.ones.get(), 1, 0, factor, a.data.get(), size, size, shape.count));
}

int zero(SUNMatrix matrix) {
  const Blocks& a = *blocks_of(matrix);
  return a.shape.complete([&] { scale_add(a, 0, nullptr); });
}

int copy(SUNMatrix from, SUNMatrix to) {
  if (from == to) return 0;
  const Shape& shape = blocks_of(from)->shape;
  const Index size = shape.stride();
  return shape.complete([&] {
    check(basalt_dcopy_strided(shape.queue, size, blocks_of(from)->data.get(), 1, size, entries_of(to, shape),
                               1, size, shape.count));
  });
}

int add_matrix(double factor, SUNMatrix matrix, SUNMatrix addend) {
  const Blocks& a = *blocks_of(matrix);
  return a.shape.complete([&] {
    matrix == addend ? scale_add(a, factor + 1, nullptr) : scale_add(a, factor, entries_of(addend, a.shape));
  });
}

int add_identity(double factor, SUNMatrix matrix) {
  const Blocks& a = *blocks_of(matrix);
  const Shape& shape = a.shape;
  const basalt_blocks entries = basalt_sunmatrix_blocks(matrix);
  return shape.complete([&] {
    scale_add(a, factor, nullptr);
    // The diagonal is a row of a matrix whose columns are one step further apart.
    check(basalt_dgeru_strided(shape.queue, 1, shape.n, 1, a.ones.get(), 1, 0, a.ones.get(), 1, 0,
                               entries.origin, entries.column_step + 1, entries.block_step, shape.count));
  });
}

int multiply(SUNMatrix matrix, N_Vector vector, N_Vector product) {
  const Shape& shape = blocks_of(matrix)->shape;
  const Index n = shape.n;
  const basalt_blocks a = basalt_sunmatrix_blocks(matrix);
  return shape.complete([&] {
    const double* const x = shape.entries(vector);
    double* const y = shape.entries(product);
    if (!shape.is_band) {
      check(basalt_dgemv_strided(shape.queue, 'N', n, n, 1, a.origin, n, a.block_step, x, 1, n, 0, y, 1, n,
                                 shape.count));
      return;
    }
    // Each row's part of the band is a matrix of one row.
    for (Index i = 0; i < n; ++i) {
      const Index first = std::max<Index>(i - shape.kl, 0);
      const Index width = std::min(n, i + shape.ku + 1) - first;
      check(basalt_dgemv_strided(shape.queue, 'N', 1, width, 1, &BASALT_BLOCK_ENTRY(a, 0, i, first),
                                 std::max<Index>(a.column_step, 1), a.block_step, x + first, 1, n, 0, y + i,
                                 1, n, shape.count));
    }
  });
}

SUNMatrix clone(SUNMatrix matrix) {
  SUNMatrix twin = nullptr;
  result_of({}, [&] { twin = create(blocks_of(matrix)->shape, matrix->sunctx); });
  return twin;
}

void destroy(SUNMatrix matrix) {
  delete blocks_of(matrix);
  SUNMatFreeEmpty(matrix);
}

SUNMatrix create(const Shape& shape, SUNContext context) {
  auto blocks = std::make_unique<Blocks>(shape, allocate<double>(shape.queue, shape.stride() * shape.count),
                                         allocate<double>(shape.queue, shape.n));
  const std::vector<double> ones(shape.n, 1);
  check(basalt_copy(shape.queue, ones.data(), blocks->ones.get(), shape.n * Index{sizeof(double)}));
  scale_add(*blocks, 0, nullptr);
  check(basalt_queue_sync(shape.queue));
  SUNMatrix matrix = SUNMatNewEmpty(context);
  if (matrix == nullptr) throw std::bad_alloc();
  matrix->content = blocks.release();
  matrix->ops->getid = [](SUNMatrix) { return SUNMATRIX_CUSTOM; };
  matrix->ops->clone = clone;
  matrix->ops->destroy = destroy;
  matrix->ops->zero = zero;
  matrix->ops->copy = copy;
  matrix->ops->scaleadd = add_matrix;
  matrix->ops->scaleaddi = add_identity;
  matrix->ops->matvec = multiply;
  return matrix;
}

int create_checked(c_api::Parameters parameters, const Shape& shape, SUNContext context, SUNMatrix* matrix) {
  if (matrix != nullptr) *matrix = nullptr;
  return result_of(parameters, [&] {
    constexpr std::string_view function = "basalt_sunmatrix_create";
    const auto check_range = [&](std::string_view name, Index value, Index least, Index most) {
      if (value < least || value > most)
        refuse(function, name, value, fmt::format("be from {} to {}", least, most));
    };
    constexpr Index most_entries = std::numeric_limits<std::int32_t>::max();
    if (shape.queue == nullptr) refuse(function, "queue", "null", "come from a basalt_queue_create function");
    check_range("n", shape.n, 1, most_entries);
    check_range("kl", shape.kl, 0, shape.n - 1);
    check_range("ku", shape.ku, 0, shape.n - 1);
    if (shape.ld() > most_entries / shape.n)
      refuse(function, "n", shape.n, "leave a block under 2^31 entries");
    check_range("count", shape.count, 1, std::numeric_limits<Index>::max() / 8 / shape.stride());
    if (context == nullptr) refuse(function, "context", "null", "be a SUNContext");
    if (matrix == nullptr) refuse(function, "matrix", "null", "point to a variable for the result");
    *matrix = create(shape, context);
  });
}

}  // namespace

Blocks* blocks_of(SUNMatrix matrix) {
  return matrix != nullptr && matrix->ops->destroy == destroy ? static_cast<Blocks*>(matrix->content)
                                                              : nullptr;
}

double* entries_of(SUNMatrix matrix, const Shape& shape) {
  const Blocks* const blocks = blocks_of(matrix);
  if (blocks == nullptr || blocks->shape != shape)
    refuse("SUNDIALS", "matrix", static_cast<void*>(matrix),
           "be one of Basalt's, with the same sizes and queue");
  return blocks->data.get();
}

}  // namespace basalt::sundials

int basalt_sunmatrix_create_dense(basalt_queue queue, int64_t n, int64_t count, SUNContext context,
                                  SUNMatrix* matrix) {
  return basalt::sundials::create_checked({"queue", "n", "count", "context", "matrix"}, {queue, n, count},
                                          context, matrix);
}

int basalt_sunmatrix_create_band(basalt_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t count,
                                 SUNContext context, SUNMatrix* matrix) {
  return basalt::sundials::create_checked({"queue", "n", "kl", "ku", "count", "context", "matrix"},
                                          {queue, n, count, true, kl, ku}, context, matrix);
}

basalt_blocks basalt_sunmatrix_blocks(SUNMatrix matrix) {
  const auto* const blocks = basalt::sundials::blocks_of(matrix);
  if (blocks == nullptr) return {};
  const auto& shape = blocks->shape;
  return {blocks->data.get() + shape.kl + shape.ku, shape.ld() - (shape.is_band ? 1 : 0), shape.stride()};
}
