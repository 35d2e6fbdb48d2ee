#include "gpu/cuda/cublas.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "gpu/cuda/status.hpp"

namespace basalt {
namespace {

/// What NVIDIA advises for Hopper.
constexpr std::size_t workspace_bytes = std::size_t{32} << 20;
/// A larger batch takes several launches, which might not all round alike.
constexpr Index most_members = 65535;

struct Library {
  decltype(&cublasCreate_v2) create;
  decltype(&cublasDestroy_v2) destroy;
  decltype(&cublasSetStream_v2) set_stream;
  decltype(&cublasSetWorkspace_v2) set_workspace;
  decltype(&cublasGetStatusString) describe;
  decltype(&cublasGemmStridedBatchedEx_64) gemm;
};

std::optional<Library> open_library() {
  void* file = dlopen(fmt::format("libcublas.so.{}", CUBLAS_VER_MAJOR).c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (file == nullptr) return std::nullopt;
  const auto bind = [file]<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(dlsym(file, name));
    return function != nullptr;
  };
  Library library{};
  const bool is_whole =
      bind(library.create, "cublasCreate_v2") && bind(library.destroy, "cublasDestroy_v2") &&
      bind(library.set_stream, "cublasSetStream_v2") &&
      bind(library.set_workspace, "cublasSetWorkspace_v2") &&
      bind(library.describe, "cublasGetStatusString") && bind(library.gemm, "cublasGemmStridedBatchedEx_64");
  return is_whole ? std::optional(library) : std::nullopt;
}

/// Null if cuBLAS is not installed.
const Library* library() {
  static const std::optional<Library> opened = open_library();
  return opened ? &*opened : nullptr;
}

void check_cublas(cublasStatus_t status, const char* action) {
  if (status == CUBLAS_STATUS_SUCCESS) return;
  throw Error(status == CUBLAS_STATUS_ALLOC_FAILED ? Error::Kind::OutOfMemory : Error::Kind::DeviceFailure,
              fmt::format("cuBLAS could not {}: {}", action, library()->describe(status)));
}

/// Lets this thread allocate while a graph is being captured.
class RelaxedCapture {
 public:
  RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  RelaxedCapture(const RelaxedCapture&) = delete;
  RelaxedCapture& operator=(const RelaxedCapture&) = delete;
  ~RelaxedCapture() { cudaThreadExchangeStreamCaptureMode(&mode_); }

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

cublasOperation_t operation(Op op) {
  if (op == Op::NoTrans) return CUBLAS_OP_N;
  return op == Op::Trans ? CUBLAS_OP_T : CUBLAS_OP_C;
}

cudaDataType data_type(Precision precision) {
  if (precision == Precision::S) return CUDA_R_32F;
  if (precision == Precision::D) return CUDA_R_64F;
  return precision == Precision::C ? CUDA_C_32F : CUDA_C_64F;
}

Index leading_dimension(Op op, const Operand& operand) {
  return op == Op::NoTrans ? operand.column_step : operand.row_step;
}

template <class T>
T value_of(const Scalars& scalars) {
  if constexpr (std::floating_point<T>) {
    return static_cast<T>(scalars.re());
  } else {
    return static_cast<T>(std::complex(scalars.re(), scalars.im()));
  }
}

}  // namespace

// cuBLAS cannot see how the members of a pointer array are aligned, and asks for more than Basalt does.
bool Cublas::supports(const Problem& problem) {
  return (problem.routine == Routine::Gemm || problem.routine == Routine::Gemv) && problem.unit_increments &&
         problem.addressing == Addressing::Strided && !problem.per_member_scalars &&
         problem.count <= most_members && library() != nullptr;
}

bool Cublas::run(const BlasCall& call) {
  const Problem& problem = call.problem;
  const Index lda = leading_dimension(problem.op, call.a);
  const Index ldb = leading_dimension(problem.op_b, call.b);
  const Index ldc = call.c.column_step;
  // Some of its kernels count in 32 bits.
  const Index longest = std::max({problem.m, problem.n, problem.k});
  if (std::max({lda, ldb, ldc}) > std::numeric_limits<int>::max() / longest) return false;

  const std::scoped_lock lock(mutex_);
  if (!handle_) create_handle();
  const cudaDataType type = data_type(problem.precision);
  const bool is_single = type == CUDA_R_32F || type == CUDA_C_32F;
  with_scalar(problem.precision, [&]<class T>() {
    // cuBLAS's complex types are aligned to their whole size.
    alignas(sizeof(T)) const T alpha = value_of<T>(call.alpha);
    alignas(sizeof(T)) const T beta = value_of<T>(call.beta);
    check_cublas(
        library()->gemm(handle_.get(), operation(problem.op), operation(problem.op_b), problem.m, problem.n,
                        problem.k, &alpha, call.a.members.base(), type, lda, call.a.members.stride(),
                        call.b.members.base(), type, ldb, call.b.members.stride(), &beta,
                        call.c.members.at<T>(0), type, ldc, call.c.members.stride(), problem.count,
                        is_single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT),
        "multiply");
  });
  return true;
}

void Cublas::create_handle() {
  const RelaxedCapture scope;
  void* workspace = nullptr;
  check_cuda(cudaMalloc(&workspace, workspace_bytes), "allocate the workspace of cuBLAS");
  workspace_.reset(workspace);
  cublasHandle_t created = nullptr;
  check_cublas(library()->create(&created), "start");
  decltype(handle_) handle(created, library()->destroy);
  check_cublas(library()->set_stream(created, stream_), "take the queue's stream");
  check_cublas(library()->set_workspace(created, workspace, workspace_bytes), "take its workspace");
  handle_ = std::move(handle);
}

}  // namespace basalt
