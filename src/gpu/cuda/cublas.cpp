#include "gpu/cuda/cublas.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <optional>

#include "gpu/cuda/on_device.hpp"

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
  decltype(&cublasSgemv_v2_64) sgemv;
  decltype(&cublasDgemv_v2_64) dgemv;
  decltype(&cublasCgemv_v2_64) cgemv;
  decltype(&cublasZgemv_v2_64) zgemv;
  decltype(&cublasSsyrk_v2_64) ssyrk;
  decltype(&cublasDsyrk_v2_64) dsyrk;
  decltype(&cublasCherk_v2_64) cherk;
  decltype(&cublasZherk_v2_64) zherk;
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
      bind(library.describe, "cublasGetStatusString") &&
      bind(library.gemm, "cublasGemmStridedBatchedEx_64") && bind(library.sgemv, "cublasSgemv_v2_64") &&
      bind(library.dgemv, "cublasDgemv_v2_64") && bind(library.cgemv, "cublasCgemv_v2_64") &&
      bind(library.zgemv, "cublasZgemv_v2_64") && bind(library.ssyrk, "cublasSsyrk_v2_64") &&
      bind(library.dsyrk, "cublasDsyrk_v2_64") && bind(library.cherk, "cublasCherk_v2_64") &&
      bind(library.zherk, "cublasZherk_v2_64");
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

cublasOperation_t operation(Op op) {
  if (op == Op::NoTrans) return CUBLAS_OP_N;
  return op == Op::Trans ? CUBLAS_OP_T : CUBLAS_OP_C;
}

Index leading_dimension(Op op, const Operand& operand) {
  return op == Op::NoTrans ? operand.column_step : operand.row_step;
}

template <class T>
T value_of(const Scalars& scalars) {
  if constexpr (std::floating_point<T>) {
    return static_cast<T>(scalars.re());
  } else {
    return {static_cast<decltype(T::x)>(scalars.re()), static_cast<decltype(T::y)>(scalars.im())};
  }
}

/// T is cuBLAS's name for the scalar type.
template <class T, class Gemv, class Herk>
cublasStatus_t multiply(cublasHandle_t handle, const BlasCall& call, cudaDataType type, Gemv gemv,
                        Herk herk) {
  const Problem& problem = call.problem;
  const T alpha = value_of<T>(call.alpha);
  const T beta = value_of<T>(call.beta);
  const T* a = call.a.members.at<T>(0);
  const T* b = call.b.members.at<T>(0);
  T* c = call.c.members.at<T>(0);
  const Index lda = leading_dimension(problem.op, call.a);
  if (is_rank_k(problem.routine)) {
    using Real = std::conditional_t<std::same_as<T, float> || std::same_as<T, cuComplex>, float, double>;
    const Real real_alpha = value_of<Real>(call.alpha);
    const Real real_beta = value_of<Real>(call.beta);
    return herk(handle, problem.uplo == Uplo::Lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER,
                operation(problem.op), problem.m, problem.k, &real_alpha, a, lda, &real_beta, c,
                call.c.column_step);
  }
  // Only gemv shares a long sum among blocks.
  if (problem.routine == Routine::Gemv && problem.count == 1) {
    const bool is_plain = problem.op == Op::NoTrans;
    return gemv(handle, operation(problem.op), is_plain ? problem.m : problem.k,
                is_plain ? problem.k : problem.m, &alpha, a, lda, b, 1, &beta, c, 1);
  }
  const bool is_single = type == CUDA_R_32F || type == CUDA_C_32F;
  return library()->gemm(handle, operation(problem.op), operation(problem.op_b), problem.m, problem.n,
                         problem.k, &alpha, a, type, lda, call.a.members.stride(), b, type,
                         leading_dimension(problem.op_b, call.b), call.b.members.stride(), &beta, c, type,
                         call.c.column_step, call.c.members.stride(), problem.count,
                         is_single ? CUBLAS_COMPUTE_32F : CUBLAS_COMPUTE_64F, CUBLAS_GEMM_DEFAULT);
}

cublasStatus_t multiply(cublasHandle_t handle, const BlasCall& call) {
  const Library& found = *library();
  switch (call.problem.precision) {
    case Precision::S:
      return multiply<float>(handle, call, CUDA_R_32F, found.sgemv, found.ssyrk);
    case Precision::D:
      return multiply<double>(handle, call, CUDA_R_64F, found.dgemv, found.dsyrk);
    case Precision::C:
      return multiply<cuComplex>(handle, call, CUDA_C_32F, found.cgemv, found.cherk);
    default:
      return multiply<cuDoubleComplex>(handle, call, CUDA_C_64F, found.zgemv, found.zherk);
  }
}

/// Some of cuBLAS's kernels count a member's entries in 32 bits.
bool has_int_offsets(const BlasCall& call) {
  const auto fits = [](const Operand& operand, Index rows, Index columns) {
    return (rows - 1) * operand.row_step + (columns - 1) * operand.column_step <
               std::numeric_limits<int>::max() &&
           std::max(operand.row_step, operand.column_step) < std::numeric_limits<int>::max();
  };
  const Problem& problem = call.problem;
  return fits(call.a, problem.m, problem.k) && fits(call.b, problem.k, problem.n) &&
         fits(call.c, problem.m, problem.n);
}

}  // namespace

// cuBLAS cannot see how the members of a pointer array are aligned, and asks for more than Basalt does.
bool Cublas::supports(const Problem& problem) {
  const bool is_hermitian = problem.routine == Routine::Herk ||
                            (problem.routine == Routine::Syrk && !has_imaginary_parts(problem.precision));
  const bool has_routine = problem.routine == Routine::Gemm || problem.routine == Routine::Gemv ||
                           (is_hermitian && problem.count == 1);
  return has_routine && problem.unit_increments && problem.addressing == Addressing::Strided &&
         !problem.per_member_scalars && problem.count <= most_members && library() != nullptr;
}

bool Cublas::run(const BlasCall& call) {
  if (!has_int_offsets(call)) return false;
  const std::scoped_lock lock(mutex_);
  if (!handle_) create_handle();
  check_cublas(multiply(handle_.get(), call), "multiply");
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
