// Nothing here returns: in such a build, Queue::cuda throws first.
#include <exception>
#include <tuple>

#include "passes.hpp"

namespace basalt::python::cuda {

void copy(Stream /*stream*/, const Operand& /*from*/, const Operand& /*to*/, const Changes& /*changes*/,
          const Inspection& /*inspection*/) {
  std::terminate();
}

void inspect(Stream /*stream*/, const Operand& /*a*/, const Inspection& /*inspection*/) { std::terminate(); }

void determinants(Stream /*stream*/, const Determinant& /*job*/) { std::terminate(); }

void* allocate_shared(int device, std::size_t /*bytes*/) {
  std::ignore = Queue::cuda(nullptr, device);
  std::terminate();
}

}  // namespace basalt::python::cuda
