// Defines each function of basalt/routines.h as a call of its adapter.
#include "c_api/adapters.hpp"
#include "c_api/boundary.hpp"

#define NAME_STRIDED_VALUE(type, name) #name,
#define NAME_STRIDED_MATRICES(type, name) #name, "ld" #name, "stride_" #name,
#define NAME_STRIDED_VECTORS(type, name) #name, "stride_" #name,
#define NAME_BATCHED_VALUE(type, name) #name,
#define NAME_BATCHED_MATRICES(type, name) #name, "ld" #name,
#define NAME_BATCHED_VECTORS(type, name) #name,

#define PASS_STRIDED_VALUE(type, name) name,
#define PASS_STRIDED_MATRICES(type, name) PASS_STRIDED_VECTORS(type, name) ld##name,
#define PASS_STRIDED_VECTORS(type, name) basalt::strided(name, stride_##name, count),
#define PASS_BATCHED_VALUE(type, name) name,
#define PASS_BATCHED_MATRICES(type, name) PASS_BATCHED_VECTORS(type, name) ld##name,
#define PASS_BATCHED_VECTORS(type, name) basalt::pointers(name, count),

#define DEFINE(name, routine, T, layout)                                                                    \
  BASALT_SIGNATURE(name, routine, T, layout) {                                                              \
    return basalt::c_api::guarded({"queue", BASALT_ARGUMENTS_OF_##routine(NAME_##layout, T) "count"}, [&] { \
      basalt::c_api::call_##routine(basalt::c_api::queue_of(#routine, queue),                               \
                                    BASALT_ARGUMENTS_OF_##routine(PASS_##layout, T) count);                 \
    });                                                                                                     \
  }

// NOLINTNEXTLINE(bugprone-suspicious-missing-comma): names such as ldab are joined from two literals.
BASALT_FOR_EACH_FUNCTION(DEFINE)
