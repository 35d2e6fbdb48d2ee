#include <stdexcept>

#include "blas_peers.hpp"
#include "dense_peers.hpp"
#include "rig.hpp"

namespace basalt::bench {

std::unique_ptr<Rig> cuda_rig() { throw std::runtime_error("this build has no CUDA back end"); }

std::function<void()> cublas_call(const BlasCase& /*blas*/, const void* /*a*/, const void* /*b*/,
                                  void* /*c*/) {
  return {};
}

Peer cuda_dense_peer(const DenseCase& /*dense*/, const DenseArrays<void>& /*batch*/) { return {}; }

Peer cusolver_peer(const DenseCase& /*dense*/, const DenseArrays<void>& /*arrays*/) { return {}; }

std::shared_ptr<void> pin(void* /*memory*/, std::size_t /*bytes*/) { return {}; }

}  // namespace basalt::bench
