#pragma once

#include <basalt/tile/lapack.hpp>

#include <functional>
#include <string_view>

namespace basalt::tile::lapack {

/// Checks LAPACK's arguments under their own names, which are string literals, and wraps its arrays.
class Call {
 public:
  struct Size {
    std::string_view name;
    Index value;
  };

  Call(std::string_view routine, std::initializer_list<Size> sizes);

  template <class Option>
  [[nodiscard]] Option letter(std::string_view name, Option option, std::string_view allowed) const {
    check_letter(name, static_cast<char>(option), allowed);
    return option;
  }
  [[nodiscard]] Uplo uplo(Uplo uplo) const { return letter("uplo", uplo, "LU"); }
  [[nodiscard]] Diag diag(Diag diag) const { return letter("diag", diag, "NU"); }
  [[nodiscard]] Op op(Op op, std::string_view name = "trans") const { return letter(name, op, "NTC"); }
  /// Of A, on that side of an m x n matrix.
  [[nodiscard]] Index order(Side side, Index m, Index n) const {
    return letter("side", side, "LR") == Side::Left ? m : n;
  }
  void at_most(Size size, Index most) const;

  /// op of the array, which is to have `rows` and `columns`. Its leading dimension is called "ld" and `name`.
  template <class T>
  auto array(std::string_view name, T* data, Index rows, Index columns, Index ld, Op op = Op::NoTrans) const {
    if (op != Op::NoTrans) std::swap(rows, columns);
    const Window whole{element_of<std::remove_const_t<T>>, {0, rows}, {0, columns}};
    return Matrix<std::remove_const_t<T>>(wrap(name, whole, data, ld, !std::is_const_v<T>), whole)
        .applying(op);
  }
  template <class T>
  auto column(std::string_view name, T* data, Index size) const {
    return array(name, data, size, 1, std::max<Index>(size, 1));
  }

  /// Each waits for what `submit` submits.
  static void run(const std::function<void()>& submit);
  static Info info(const std::function<void()>& submit);
  static double value(const std::function<std::future<double>()>& submit);

 private:
  void check_letter(std::string_view name, char letter, std::string_view allowed) const;
  std::shared_ptr<Storage> wrap(std::string_view name, const Window& whole, const void* data, Index ld,
                                bool is_writable) const;

  std::string_view routine_;
};

}  // namespace basalt::tile::lapack
