// The whole C++ interface of the batched library.
#pragma once

#include <basalt/band.hpp>
#include <basalt/blas.hpp>
#include <basalt/buffer.hpp>
#include <basalt/dense.hpp>
#include <basalt/error.hpp>
#include <basalt/queue.hpp>
#include <basalt/types.hpp>
#include <basalt/variants.hpp>
#include <basalt/varied.hpp>
#include <basalt/views.hpp>
