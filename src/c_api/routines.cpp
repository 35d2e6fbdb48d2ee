// Defines each function of basalt/routines.h as a call of its adapter.
#include "c_api/band_adapters.hpp"
#include "c_api/blas_adapters.hpp"
#include "c_api/boundary.hpp"
#include "c_api/dense_adapters.hpp"
#include "c_api/varied_adapters.hpp"

// clang-format off
#define QUOTE(name) #name

#define NAME_SINGLE_VALUE(type, name)         , #name
#define NAME_SINGLE_SIZE(name)                , #name
#define NAME_SINGLE_ARRAYS(type, name, step)  , #name, #step
#define NAME_STRIDED_VALUE(type, name)        , #name
#define NAME_STRIDED_SIZE(name)               , #name
#define NAME_STRIDED_ARRAYS(type, name, step) , #name, #step, QUOTE(stride_##name)
#define NAME_STRIDED_VECTORS(type, name)      , #name, QUOTE(stride_##name)
#define NAME_BATCHED_VALUE(type, name)        , #name
#define NAME_BATCHED_SIZE(name)               , #name
#define NAME_BATCHED_ARRAYS(type, name, step) , #name, #step
#define NAME_BATCHED_VECTORS(type, name)      , #name
#define NAME_VARIED_VALUE                     NAME_BATCHED_VALUE
#define NAME_VARIED_SIZE                      NAME_BATCHED_SIZE
#define NAME_VARIED_ARRAYS                    NAME_BATCHED_ARRAYS
#define NAME_VARIED_VECTORS                   NAME_BATCHED_VECTORS

#define PASS_SINGLE_VALUE(type, name)         , name
#define PASS_SINGLE_SIZE(name)                , name
#define PASS_SINGLE_ARRAYS(type, name, step)  , basalt::single(name), step
#define PASS_STRIDED_VALUE(type, name)        , name
#define PASS_STRIDED_SIZE(name)               , name
#define PASS_STRIDED_ARRAYS(type, name, step) PASS_STRIDED_VECTORS(type, name), step
#define PASS_STRIDED_VECTORS(type, name)      , basalt::strided(name, stride_##name, count)
#define PASS_BATCHED_VALUE(type, name)        , name
#define PASS_BATCHED_SIZE(name)               , name
#define PASS_BATCHED_ARRAYS(type, name, step) PASS_BATCHED_VECTORS(type, name), step
#define PASS_BATCHED_VECTORS(type, name)      , basalt::pointers(name, count)
#define PASS_VARIED_VALUE                     PASS_BATCHED_VALUE
#define PASS_VARIED_SIZE(name)                , basalt::per_member(name)
#define PASS_VARIED_ARRAYS(type, name, step)  PASS_BATCHED_VECTORS(type, name) PASS_VARIED_SIZE(step)
#define PASS_VARIED_VECTORS                   PASS_BATCHED_VECTORS

#define DEFINE(name, routine, layout, T, S, R)                                                      \
  BASALT_SIGNATURE(name, routine, layout, T, S, R) {                                                \
    return basalt::c_api::guarded(                                                                  \
        {"queue" BASALT_ARGUMENTS_OF_##routine(NAME_##layout, T, S, R), "count"}, [&] {             \
          basalt::c_api::call_##routine<T>(basalt::c_api::queue_of(#routine, queue)                 \
                                           BASALT_ARGUMENTS_OF_##routine(PASS_##layout, T, S, R));  \
        });                                                                                         \
  }
// clang-format on

BASALT_FOR_EACH_FUNCTION(DEFINE)
