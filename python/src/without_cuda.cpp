// Never reached: in such a build, Queue::cuda has thrown before.
#include <exception>

#include "passes.hpp"

namespace basalt::python::cuda {

void copy(Stream /*stream*/, const Operand& /*from*/, const Operand& /*to*/, const Changes& /*changes*/) {
  std::terminate();
}

void flag_bad_entry(Stream /*stream*/, const Operand& /*a*/, const Region& /*region*/, Flag* /*flag*/) {
  std::terminate();
}

void determinants(Stream /*stream*/, const Determinant& /*job*/) { std::terminate(); }

}  // namespace basalt::python::cuda
