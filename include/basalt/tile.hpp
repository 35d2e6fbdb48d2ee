// The whole C++ interface of the tile library.
#pragma once

#include <basalt/tile/algorithms.hpp>
#include <basalt/tile/lapack.hpp>
#include <basalt/tile/matrix.hpp>
#include <basalt/tile/profile.hpp>
#include <basalt/tile/runtime.hpp>
#include <basalt/tile/task.hpp>
#include <basalt/tile/tasks.hpp>
