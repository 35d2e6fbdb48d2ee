#pragma once

#include <basalt/variants.hpp>

#include <array>
#include <string>

namespace basalt::test::dense {

/// A routine and its options.
struct Form {
  Routine routine;
  Op op = Op::NoTrans;
  Uplo uplo = Uplo::Lower;
  Side side = Side::Left;
  /// `inverse` overwrites A.
  bool is_in_place = false;
  /// gels has no more rows than columns.
  bool is_wide = false;
  /// Q is made of only half of A's reflectors.
  bool is_partial = false;

  template <class... Routines>
  [[nodiscard]] bool is(Routines... routines) const {
    return ((routine == routines) || ...);
  }
  [[nodiscard]] bool is_lu() const { return is(Routine::Getrf, Routine::Getrs, Routine::Gesv) || inverts(); }
  [[nodiscard]] bool is_cholesky() const { return is(Routine::Potrf, Routine::Potrs, Routine::Posv); }
  [[nodiscard]] bool is_lq() const { return is(Routine::Gelqf, Routine::Unmlq, Routine::Unglq) || is_wide; }
  [[nodiscard]] bool factors_qr() const { return is(Routine::Geqrf, Routine::Gelqf); }
  [[nodiscard]] bool applies_q() const { return is(Routine::Unmqr, Routine::Unmlq); }
  [[nodiscard]] bool forms_q() const { return is(Routine::Ungqr, Routine::Unglq); }
  [[nodiscard]] bool has_reflectors() const {
    return factors_qr() || applies_q() || forms_q() || is(Routine::Gels);
  }
  [[nodiscard]] bool inverts() const { return is(Routine::Getri, Routine::Inverse); }
  [[nodiscard]] bool solves() const {
    return is(Routine::Getrs, Routine::Gesv, Routine::Potrs, Routine::Posv, Routine::Gels);
  }
  [[nodiscard]] bool takes_factors() const {
    return is(Routine::Getrs, Routine::Getri, Routine::Potrs) || applies_q() || forms_q();
  }
  [[nodiscard]] bool has_info() const { return !has_reflectors() || is(Routine::Gels); }
  /// Whether Cholesky reads an entry.
  [[nodiscard]] bool holds(Index i, Index j) const { return uplo == Uplo::Lower ? i >= j : i <= j; }

  [[nodiscard]] std::string describe() const {
    return std::string(to_string(routine)) + ' ' + static_cast<char>(op) + static_cast<char>(uplo) +
           static_cast<char>(side) + (is_in_place ? " in place" : "") + (is_wide ? " wide" : "") +
           (is_partial ? " partial" : "");
  }
};

/// Their number is odd, so that taking every second or fourth of a product of them and sizes misses none.
inline constexpr auto forms = std::to_array<Form>({
    {.routine = Routine::Getrf},
    {.routine = Routine::Getrs},
    {.routine = Routine::Getrs, .op = Op::Trans},
    {.routine = Routine::Getrs, .op = Op::ConjTrans},
    {.routine = Routine::Gesv},
    {.routine = Routine::Getri},
    {.routine = Routine::Inverse},
    {.routine = Routine::Inverse, .is_in_place = true},
    {.routine = Routine::Potrf},
    {.routine = Routine::Potrf, .uplo = Uplo::Upper},
    {.routine = Routine::Potrs},
    {.routine = Routine::Potrs, .uplo = Uplo::Upper},
    {.routine = Routine::Posv},
    {.routine = Routine::Posv, .uplo = Uplo::Upper},
    {.routine = Routine::Geqrf},
    {.routine = Routine::Gelqf},
    {.routine = Routine::Unmqr},
    {.routine = Routine::Unmqr, .op = Op::ConjTrans},
    {.routine = Routine::Unmqr, .side = Side::Right, .is_partial = true},
    {.routine = Routine::Unmqr, .op = Op::ConjTrans, .side = Side::Right},
    {.routine = Routine::Unmlq, .is_partial = true},
    {.routine = Routine::Unmlq, .op = Op::ConjTrans},
    {.routine = Routine::Unmlq, .side = Side::Right},
    {.routine = Routine::Unmlq, .op = Op::ConjTrans, .side = Side::Right},
    {.routine = Routine::Ungqr},
    {.routine = Routine::Ungqr, .is_partial = true},
    {.routine = Routine::Unglq},
    {.routine = Routine::Gels},
    {.routine = Routine::Gels, .op = Op::ConjTrans},
    {.routine = Routine::Gels, .is_wide = true},
    {.routine = Routine::Gels, .op = Op::ConjTrans, .is_wide = true},
});
static_assert(forms.size() % 2 == 1);

}  // namespace basalt::test::dense
