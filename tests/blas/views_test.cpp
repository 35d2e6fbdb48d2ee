// Calls as users write them, with operands that lie inside each other's arrays.
#include "blas/fixture.hpp"

namespace basalt::test {
namespace {

class ViewTest : public BlasTest {
 protected:
  /// Runs `call<T>(queue, data)` on a copy of `values`, and returns what they have become.
  template <class Call>
  std::vector<double> after(const std::vector<double>& values, const Call& call) {
    return with_scalar(precision(), [&]<class T>() {
      Buffer<T> data(queue(), std::vector<T>(values.begin(), values.end()));
      call(data.data());
      std::vector<double> result;
      for (const T x : data.to_host()) result.push_back(std::real(x));
      return result;
    });
  }
};

BASALT_SUITE(BlasViews, ViewTest, "");

using Values = std::vector<double>;

TEST_P(BlasViews, VectorsMayBorderTheirMatrix) {
  // The last column and row of a 3 x 3 array, as in a delayed update.
  const auto bordered_update = [&]<class T>(T* data) {
    const MatrixBatch<T> block{single(data), 2, 2, 3};
    const VectorBatch<T> column{single(data + 6), 2};
    const VectorBatch<T> row{single(data).shifted(2), 2, 3};
    gemv(queue(), Op::Trans, 1, block, column, 0, row);
    geru(queue(), -1, column, row, block);
  };
  EXPECT_EQ(after({1, 2, 99, 3, 4, 99, 1, -2, 7}, bordered_update), (Values{4, -4, -3, 8, -6, -5, 1, -2, 7}));
}

TEST_P(BlasViews, ANegativeIncrementPutsTheLastEntryFirst) {
  const auto reverse = [&]<class T>(T* data) {
    copy(queue(), {single<const T>(data), 3, -2}, VectorBatch<T>{single(data + 1), 3, 2});
  };
  EXPECT_EQ(after({1, 0, 2, 0, 3, 0}, reverse), (Values{1, 3, 2, 2, 3, 1}));
}

TEST_P(BlasViews, CopySpreadsAnInputWhoseIncrementIsZero) {
  const auto spread = [&]<class T>(T* data) {
    copy(queue(), VectorBatch<T>{strided(data, 1, 2), 3, 0}, VectorBatch<T>::packed(data + 2, 3, 2));
  };
  EXPECT_EQ(after({4, 5, 0, 0, 0, 0, 0, 0, 9}, spread), (Values{4, 5, 4, 4, 4, 5, 5, 5, 9}));
}

TEST_P(BlasViews, OneArrayMayBeBothFactors) {
  const auto square = [&]<class T>(T* data) {
    const auto a = MatrixBatch<T>::packed(data, 2, 2, 1);
    gemm(queue(), Op::NoTrans, Op::NoTrans, per_member(data + 1), a, a, 0,
         MatrixBatch<T>::packed(data + 4, 2, 2, 1));
  };
  EXPECT_EQ(after({1, 2, 3, 4, 0, 0, 0, 0}, square), (Values{1, 2, 3, 4, 14, 20, 30, 44}));
}

}  // namespace
}  // namespace basalt::test
