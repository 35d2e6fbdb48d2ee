// What dense cases are timed against.
#pragma once

#include "dense_case.hpp"
#include "workload.hpp"

namespace basalt::bench {

/// One member on the host.
template <Scalar T>
void run_lapack(const DenseCase& dense, const DenseArrays<T>& member);

/// Enqueues the whole batch on CUDA's default stream, where cuBLAS or cuSOLVER has a batched routine.
Peer cuda_dense_peer(const DenseCase& dense, const DenseArrays<void>& batch);

/// The same for one large member of potrf, getrf, geqrf or unmqr.
Peer cusolver_peer(const DenseCase& dense, const DenseArrays<void>& arrays);

}  // namespace basalt::bench
