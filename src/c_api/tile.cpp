// Defines each function of basalt/tile.h as a call of its C++ form. It is part of the tile library.
#include <basalt/tile.h>
#include <basalt/tile/lapack.hpp>

#include "c_api/boundary.hpp"
#include "c_api/letter.hpp"
#include "core/misuse.hpp"

namespace {

using basalt::tile::Norm;
using basalt::tile::lapack::Part;

struct AnyLetter {
  char letter;

  template <class Option>
    requires std::is_enum_v<Option>
  operator Option() const {
    const Option option = basalt::c_api::Letter<Option>(letter);
    // LAPACK has other spellings for these.
    if constexpr (std::same_as<Option, Norm>) {
      if (option == Norm{'O'}) return Norm::One;
      if (option == Norm{'E'}) return Norm::Frobenius;
    } else if constexpr (std::same_as<Option, Part>) {
      if (option != Part::Lower && option != Part::Upper) return Part::All;
    }
    return option;
  }
};

AnyLetter passed(char letter) { return {letter}; }

template <class Value>
Value passed(Value value) {
  return value;
}

template <class Result, class Call>
void store(const char* routine, const char* name, Result* result, const Call& call) {
  if (result == nullptr) basalt::refuse(routine, name, "null", "point to room for the result");
  *result = call();
}

}  // namespace

// clang-format off
#define NAME_FIRST(type, name) #name
#define NAME_NEXT(type, name) , #name
#define PASS_FIRST(type, name) passed(name)
#define PASS_NEXT(type, name) , passed(name)
#define GIVE_NONE(routine, call) call()
#define GIVE_INFO(routine, call) store(routine, "info", info, call)
#define GIVE_VALUE(routine, call) store(routine, "value", value, call)

#define DEFINE(routine, result, letter, T, R)                                                               \
  BASALT_TILE_SIGNATURE(routine, result, letter, T, R) {                                                    \
    const auto call = [&] {                                                                                 \
      return basalt::tile::lapack::routine<T>(BASALT_TILE_##routine(PASS_FIRST, PASS_NEXT, T, R));          \
    };                                                                                                      \
    return basalt::c_api::guarded(                                                                          \
        {BASALT_TILE_##routine(NAME_FIRST, NAME_NEXT, T, R) BASALT_TILE_##result(NAME_NEXT)},               \
        [&] { GIVE_##result(#routine, call); });                                                            \
  }
// clang-format on

BASALT_FOR_EACH_TILE_FUNCTION(DEFINE)
