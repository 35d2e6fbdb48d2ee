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

bool are_alike(SUNMatrix a, SUNMatrix b) {
  return blocks_of(a) != nullptr && blocks_of(b) != nullptr && blocks_of(a)->shape == blocks_of(b)->shape;
}

int zero(SUNMatrix matrix) {
  const Blocks& a = *blocks_of(matrix);
  return a.shape.complete([&] { scale_add(a, 0, nullptr); });
}

int copy(SUNMatrix from, SUNMatrix to) {
  if (!are_alike(from, to)) return unrecoverable;
  if (from == to) return 0;
  const Shape& shape = blocks_of(from)->shape;
  const Index size = shape.stride();
  return shape.complete([&] {
    check(basalt_dcopy_strided(shape.queue, size, blocks_of(from)->data.get(), 1, size,
                               blocks_of(to)->data.get(), 1, size, shape.count));
  });
}

int add_matrix(double factor, SUNMatrix matrix, SUNMatrix addend) {
  if (!are_alike(matrix, addend)) return unrecoverable;
  const Blocks& a = *blocks_of(matrix);
  return a.shape.complete([&] {
    matrix == addend ? scale_add(a, factor + 1, nullptr)
                     : scale_add(a, factor, blocks_of(addend)->data.get());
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
  result_of([&] { twin = create(blocks_of(matrix)->shape, matrix->sunctx); });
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

/// The count is argument `count_at`, and the context and the matrix follow it.
int create_checked(const Shape& shape, int count_at, SUNContext context, SUNMatrix* matrix) {
  constexpr Index most = std::numeric_limits<std::int32_t>::max();
  if (matrix != nullptr) *matrix = nullptr;
  if (shape.queue == nullptr) return -1;
  if (shape.n < 1 || shape.n > most) return -2;
  if (shape.kl < 0 || shape.kl >= shape.n) return -3;
  if (shape.ku < 0 || shape.ku >= shape.n) return -4;
  if (shape.ld() > most / shape.n) return -2;
  if (shape.count < 1 || shape.count > std::numeric_limits<Index>::max() / 8 / shape.stride())
    return -count_at;
  if (context == nullptr) return -count_at - 1;
  if (matrix == nullptr) return -count_at - 2;
  return result_of([&] { *matrix = create(shape, context); });
}

}  // namespace

Blocks* blocks_of(SUNMatrix matrix) {
  return matrix != nullptr && matrix->ops->destroy == destroy ? static_cast<Blocks*>(matrix->content)
                                                              : nullptr;
}

}  // namespace basalt::sundials

int basalt_sunmatrix_create_dense(basalt_queue queue, int64_t n, int64_t count, SUNContext context,
                                  SUNMatrix* matrix) {
  return basalt::sundials::create_checked({queue, n, count}, 3, context, matrix);
}

int basalt_sunmatrix_create_band(basalt_queue queue, int64_t n, int64_t kl, int64_t ku, int64_t count,
                                 SUNContext context, SUNMatrix* matrix) {
  return basalt::sundials::create_checked({queue, n, count, true, kl, ku}, 5, context, matrix);
}

basalt_blocks basalt_sunmatrix_blocks(SUNMatrix matrix) {
  const auto* const blocks = basalt::sundials::blocks_of(matrix);
  if (blocks == nullptr) return {};
  const auto& shape = blocks->shape;
  return {blocks->data.get() + shape.kl + shape.ku, shape.ld() - (shape.is_band ? 1 : 0), shape.stride()};
}
