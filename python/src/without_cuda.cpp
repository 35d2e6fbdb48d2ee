// Never reached: in such a build, Queue::cuda has thrown before.
#include <exception>

#include "passes.hpp"

namespace basalt::python::cuda {

void copy(Stream /*stream*/, const Operand& /*from*/, const Operand& /*to*/, const Changes& /*changes*/,
          const Inspection& /*inspection*/) {
  std::terminate();
}

void inspect(Stream /*stream*/, const Operand& /*a*/, const Inspection& /*inspection*/) { std::terminate(); }

void determinants(Stream /*stream*/, const Determinant& /*job*/) { std::terminate(); }

}  // namespace basalt::python::cuda
