// Takes the place of QMCPACK's src/Platforms/OMPTarget/ompBLAS.hpp.
#pragma once

#include <basalt/ompBLAS.hpp>
