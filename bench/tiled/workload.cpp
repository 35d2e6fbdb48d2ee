#include <basalt/tile/algorithms.hpp>

#include <fmt/core.h>

#include "blas_peers.hpp"
#include "dense_error.hpp"
#include "dense_peers.hpp"
#include "error.hpp"
#include "lapack.hpp"
#include "parallel.hpp"
#include "tiled/tiled.hpp"

namespace basalt::bench {
namespace {

/// A product, or else a dense routine, in which `c` is unmqr's C.
struct TiledCase {
  std::optional<BlasCase> product;
  std::optional<DenseCase> dense;
  Precision precision;
  Shape a;
  Shape b{};
  Shape c{};
  /// Whether a GPU works on arrays of the host.
  bool is_streamed = false;

  [[nodiscard]] Routine routine() const { return product ? product->routine : dense.value().routine; }
};

TiledCase to_tiled_case(Case row, DeviceKind device) {
  const std::size_t suffix = row.routine.find("_host");
  row.routine = row.routine.substr(0, suffix);
  if (row.routine == "unmqr") row.routine = "unmqr_lc";
  if (row.routine == "unmlq") row.routine = "unmlq_rc";
  const bool is_streamed = suffix != std::string::npos && device == DeviceKind::Cuda;
  if (const auto blas = to_blas_case(row))
    return {blas, {}, row.precision, blas->a, blas->b, blas->c, is_streamed};
  const DenseCase dense = to_dense_case(row).value();
  return {{}, dense, row.precision, dense.a, {}, dense.b, is_streamed};
}

template <Scalar T>
class TiledWorkload final : public Workload {
 public:
  TiledWorkload(Rig& rig, const TiledCase& tiled, const tile::Runtime& runtime, tile::Shape tile)
      : Workload(rig, {.count = 1},
                 static_cast<double>(tiled.a.size() + tiled.b.size() + tiled.c.size()) * sizeof(T)),
        case_(tiled),
        runtime_(runtime),
        tile_(tile) {
    if (!tiled.is_streamed) return;
    for (const auto& [operand, shape] : {std::pair{a_, tiled.a}, {b_, tiled.b}, {c_, tiled.c}})
      pins_.push_back(pin(operand.data(), shape.size() * sizeof(T)));
  }

  [[nodiscard]] std::vector<Variant> choices() const override {
    const Routine routine = case_.routine();
    std::vector<Variant> all;
    for (int side = 128; side <= std::min<Index>(steps() / 2, 4096); side *= 2) {
      all.push_back({.kernel = "tiles", .block = side, .rows = side});
      if (routine == Routine::Gemm) continue;
      constexpr int whole_column = 1 << 20;
      for (const int rows : {4 * side, whole_column}) {
        all.push_back({.kernel = "tiles", .block = side, .rows = rows});
        if (routine == Routine::Geqrf)
          all.push_back({.kernel = "tiles", .block = side, .rows = rows, .inner = side / 2});
      }
    }
    return all;
  }
  [[nodiscard]] Variant built_in_choice() const override { return {.kernel = "tiles"}; }
  Queue choose(const Variant& variant) override {
    tile_ = {variant.rows, variant.block};
    inner_block_ = variant.inner;
    return queue();
  }

 private:
  [[nodiscard]] Index steps() const { return std::min(case_.a.rows, case_.a.columns); }
  [[nodiscard]] bool applies_q() const { return case_.dense && case_.dense->applies_q(); }

  /// Every member of the pool is the same, so that `factors_` stay right.
  void draw(Index source, Random& /*random*/) override {
    Random random;
    for (const Operand<T>& operand : {a_, b_, c_}) {
      const std::span<T> values = operand.input(source);
      const Random::result_type seed = random();
      const Index part = Index{1} << 16;
      for_each_member_on_all_cores((std::ssize(values) + part - 1) / part, [&](Index number) {
        Random own(std::mt19937(seed + number)());
        fill_uniform(values.subspan(number * part, std::min(part, std::ssize(values) - number * part)), own);
      });
    }
    if (case_.dense && case_.dense->is_cholesky()) make_positive_definite(a_.input(source), case_.a.rows);
    if (applies_q()) make_reflectors(a_.input(source), tau_.input(source));
  }

  /// Any vector gives a reflector, which saves factoring a matrix here.
  void make_reflectors(std::span<const T> a, std::span<T> tau) const {
    const bool is_lq = case_.dense->is_lq();
    const Index ld = case_.a.rows;
    for_each_member_on_all_cores(steps(), [&](Index j) {
      double squares = 1;
      for (Index i = j + 1; i < (is_lq ? case_.a.columns : ld); ++i)
        squares += std::norm(a[is_lq ? j + i * ld : i + j * ld]);
      tau[j] = static_cast<RealPart<T>>(2 / squares);
    });
  }

  template <class Entry>
  [[nodiscard]] tile::Matrix<Entry> wrapped(const Operand<Entry>& operand, Shape shape) const {
    return tile::Matrix<Entry>::wrap(operand.data(), shape.rows, shape.columns, shape.rows,
                                     {.tile = shape.columns == 1 ? tile::Shape{} : tile_});
  }

  void run(const Queue& queue) override {
    // Submitting would otherwise overlap the flush of the cache, before a GPU's clock starts.
    queue.sync();
    const tile::Matrix<> a = wrapped(a_, case_.a);
    const tile::Matrix<> c = wrapped(c_, case_.c);
    const tile::Matrix<> tau = wrapped(tau_, {steps()});
    switch (case_.routine()) {
      case Routine::Gemm:
        tile::gemm(BlasCase::alpha, a, wrapped(b_, case_.b), BlasCase::beta, c);
        break;
      case Routine::Symm:
        tile::symm(Side::Left, BlasCase::alpha, a.symmetric(Uplo::Lower), wrapped(b_, case_.b),
                   BlasCase::beta, c);
        break;
      case Routine::Potrf:
        tile::potrf(a.hermitian(Uplo::Lower));
        break;
      case Routine::Getrf:
        tile::getrf(a, wrapped(pivots_, {steps()}));
        break;
      case Routine::Geqrf:
        tile::copy_tau(tile::geqrf(a, {.inner_block = inner_block_}), tau);
        break;
      case Routine::Gelqf:
        tile::copy_tau(tile::gelqf(a), tau);
        break;
      case Routine::Unmqr:
        // A factorisation leaves these, so they are made in the call that warms up.
        if (!factors_) factors_ = tile::qr_factors(a, tau);
        tile::unmqr(Side::Left, Op::ConjTrans, *factors_, c);
        break;
      default:
        if (!factors_) factors_ = tile::lq_factors(a, tau);
        tile::unmlq(Side::Right, Op::ConjTrans, *factors_, c);
    }
    runtime_.wait();
  }

  Peer peer(const Device& device) override {
    if (case_.is_streamed) return {};
    if (device.kind == DeviceKind::Cuda) {
      if (case_.product) return {"cublas", cublas_call(*case_.product, a_.data(), b_.data(), c_.data())};
      return cusolver_peer(*case_.dense, {a_.data(), c_.data(), tau_.data(), pivots_.data(), info_.data()});
    }
    return {lapack_name(), [this, threads = device.processors] {
              set_lapack_threads(threads);
              if (case_.product) run_cblas(*case_.product, a_.data(), b_.data(), c_.data());
              if (case_.dense)
                run_lapack<T>(*case_.dense,
                              {a_.data(), c_.data(), tau_.data(), pivots_.data(), info_.data()});
              set_lapack_threads(1);
            }};
  }

  [[nodiscard]] double error(Index member, Index source) const override {
    if (case_.product)
      return product_error(*case_.product, a_.input(source), b_.input(source), c_.input(source),
                           c_.result(member));
    return dense_error(*case_.dense, {a_.input(source), c_.input(source), tau_.input(source), {}},
                       {a_.result(member), c_.result(member), tau_.result(member), pivots_.result(member)});
  }

  [[nodiscard]] double tolerance() const override {
    return 30 * std::sqrt(static_cast<double>(steps())) * std::numeric_limits<RealPart<T>>::epsilon();
  }

  TiledCase case_;
  const tile::Runtime& runtime_;
  tile::Shape tile_;
  Index inner_block_ = 0;
  Operand<T> a_ = add_operand<T>(case_.a.size());
  Operand<T> b_ = add_operand<T>(case_.b.size());
  Operand<T> c_ = add_operand<T>(case_.c.size());
  Operand<T> tau_ = add_operand<T>(steps());
  Operand<Pivot> pivots_ = add_operand<Pivot>(steps());
  Operand<Info> info_ = add_operand<Info>(1);
  std::vector<std::shared_ptr<void>> pins_;
  std::optional<tile::Factors> factors_;
};

}  // namespace

void TiledCases::start(std::optional<int> gpus) {
  if (options_.device != DeviceKind::Cpu && options_.device != DeviceKind::Cuda)
    throw std::runtime_error("tiles run only on the CPU and on CUDA");
  tile::RuntimeOptions chosen;
  if (options_.threads > 0) chosen.cpu_workers = options_.threads;
  chosen.gpus = options_.device == DeviceKind::Cpu ? 0 : gpus;
  runtime_ = std::make_shared<tile::Runtime>(chosen);
  if (const std::string idle = runtime_->idle_hardware(); !idle.empty())
    fmt::print(stderr, "tiles: {}\n", idle);
}

int TiledCases::start_for_tuning() {
  start(1);
  return static_cast<int>(std::ranges::count(runtime_->workers(), DeviceKind::Cpu));
}

std::unique_ptr<Workload> TiledCases::make_workload(Rig& rig, const Case& row) {
  if (!runtime_) start(std::nullopt);
  const TiledCase tiled = to_tiled_case(row, options_.device);
  if (tiled.is_streamed && !host_rig_) host_rig_ = cpu_rig(0);
  return with_scalar(row.precision, [&]<class T>() -> std::unique_ptr<Workload> {
    return std::make_unique<TiledWorkload<T>>(tiled.is_streamed ? *host_rig_ : rig, tiled, *runtime_,
                                              tile::Shape{options_.tile, options_.tile});
  });
}

}  // namespace basalt::bench
