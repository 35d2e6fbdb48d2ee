// A task is a struct with these static members:
//
//   name                                a string
//   void cpu(Worker&, parameters...)    its bodies. It has one or both of these two,
//   void cuda(Worker&, parameters...)
//   void run(Worker&, parameters...)    or this one for every device.
//   double flops(Shapes)                optional: operations on its scalars, be they real or complex
//   double seconds(Shapes, DeviceKind)  optional: a better model than one that goes by flops and bytes
//
// A parameter of type Read, Write or Update, or Tiles of these, takes a matrix and orders the task among the
// others. Any other is copied from its argument.
#pragma once

#include <basalt/tile/block.hpp>
#include <basalt/tile/matrix.hpp>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <tuple>

namespace basalt::tile {

/// Of a task's matrices, in order.
using Shapes = std::span<const Shape>;

struct TaskOptions {
  /// Of the tasks that are ready, the highest goes first.
  int priority = 0;
  /// Whether much waits for this task. On a GPU it then goes ahead of kernels that have started.
  bool is_critical = false;
  std::optional<int> worker{};
  /// Called on some thread once the task is done, even if it threw. It must not submit or wait.
  std::function<void()> on_completion{};
  /// By default the owner of the largest tile that it writes. `worker` is then one of that rank's.
  std::optional<int> rank{};
};

/// An argument for an Update parameter, whose entries need not be fetched if `is_overwritten`.
struct Target {
  Matrix<> matrix;
  bool is_overwritten = false;
};

/// An argument for a Tiles parameter, which then gets only the tiles that one rank owns.
struct OwnedBy {
  Matrix<> matrix;
  int rank = 0;
};

namespace detail {

struct Operand {
  Matrix<> matrix;
  Access access;
  bool is_list;
  /// Of a typed parameter.
  std::optional<Element> element;
  std::optional<int> of_rank{};
};

/// Each operand's tiles.
using Arrived = std::span<const std::vector<Block>>;

struct Submission {
  std::string name;
  bool has_cpu_body = false;
  bool has_cuda_body = false;
  double (*flops)(Shapes) = nullptr;
  double (*seconds)(Shapes, DeviceKind) = nullptr;
  std::vector<Operand> operands{};
  std::function<void(Worker&, Arrived)> body{};
};

BASALT_API void submit(Submission submission, TaskOptions options);

/// How a parameter gets from the submission to the body.
template <class Value>
struct Passing {
  Value value;

  Passing(Submission& /*submission*/, Value given) : value(std::move(given)) {}
  [[nodiscard]] const Value& receive(Arrived /*arrived*/) const { return value; }
};

template <Access Mode, class T, bool IsList>
struct PassingTiles {
  std::size_t number;

  PassingTiles(Submission& submission, const Matrix<T>& matrix) : number(submission.operands.size()) {
    std::optional<Element> element;
    if constexpr (!std::is_void_v<T>) element = element_of<T>;
    submission.operands.push_back({matrix, Mode, IsList, element});
  }
  PassingTiles(Submission& submission, const Target& target)
    requires(Mode == Access::Update)
      : PassingTiles(submission, Matrix<T>(target.matrix.storage(), target.matrix.window())) {
    if (target.is_overwritten) submission.operands.back().access = Access::Write;
  }
  PassingTiles(Submission& submission, const OwnedBy& some)
    requires IsList
      : PassingTiles(submission, Matrix<T>(some.matrix.storage(), some.matrix.window())) {
    submission.operands.back().of_rank = some.rank;
  }

  [[nodiscard]] auto receive(Arrived arrived) const {
    if constexpr (IsList) {
      return Tiles<Tile<Mode, T>>(arrived[number].begin(), arrived[number].end());
    } else {
      return Tile<Mode, T>(arrived[number].front());
    }
  }
};

template <Access Mode, class T>
struct Passing<Tile<Mode, T>> : PassingTiles<Mode, T, false> {
  using PassingTiles<Mode, T, false>::PassingTiles;
};

template <Access Mode, class T>
struct Passing<Tiles<Tile<Mode, T>>> : PassingTiles<Mode, T, true> {
  using PassingTiles<Mode, T, true>::PassingTiles;
};

template <class... Parameters>
using Body = void (*)(Worker&, Parameters...);

template <class Task, class... Parameters, class... Arguments>
void submit_bodies(Body<Parameters...> cpu, Body<Parameters...> cuda, TaskOptions options,
                   Arguments&&... arguments) {
  static_assert(sizeof...(Parameters) == sizeof...(Arguments), "a task takes an argument for each parameter");
  Submission submission{std::string(Task::name), cpu != nullptr, cuda != nullptr};
  if constexpr (requires { Task::flops; }) submission.flops = Task::flops;
  if constexpr (requires { Task::seconds; }) submission.seconds = Task::seconds;
  std::tuple<Passing<std::remove_cvref_t<Parameters>>...> passed{
      Passing<std::remove_cvref_t<Parameters>>(submission, std::forward<Arguments>(arguments))...};
  submission.body = [cpu, cuda, passed = std::move(passed)](Worker& worker, Arrived arrived) {
    const auto body = worker.kind() == DeviceKind::Cuda ? cuda : cpu;
    std::apply([&](const auto&... each) { body(worker, each.receive(arrived)...); }, passed);
  };
  submit(std::move(submission), std::move(options));
}

}  // namespace detail

/// The task runs after the earlier ones that write its tiles, or read those that it writes. This waits only
/// while too much is pending, and for the other ranks at a matrix's first use.
template <class Task, class... Arguments>
void submit(TaskOptions options, Arguments&&... arguments) {
  const auto with = [&](auto cpu, auto cuda) {
    detail::submit_bodies<Task>(cpu, cuda, std::move(options), std::forward<Arguments>(arguments)...);
  };
  if constexpr (requires { Task::run; }) {
    with(&Task::run, &Task::run);
  } else if constexpr (!requires { Task::cuda; }) {
    with(&Task::cpu, decltype(&Task::cpu){});
  } else if constexpr (!requires { Task::cpu; }) {
    with(decltype(&Task::cuda){}, &Task::cuda);
  } else {
    with(&Task::cpu, &Task::cuda);
  }
}

template <class Task, class... Arguments>
  requires(!(std::same_as<std::remove_cvref_t<Arguments>, TaskOptions> || ...))
void submit(Arguments&&... arguments) {
  submit<Task>(TaskOptions{}, std::forward<Arguments>(arguments)...);
}

}  // namespace basalt::tile
