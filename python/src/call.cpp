#include "call.hpp"

#include <basalt/buffer.hpp>

#include <fmt/ranges.h>

#include <memory>

namespace basalt::python {
namespace {

/// As Python prints a tuple.
std::string to_text(std::span<const Index> shape) {
  return fmt::format("({}{})", fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
}

std::string shape_of(const Tensor& tensor) { return to_text({tensor.shape_ptr(), tensor.ndim()}); }

bool is_on_gpu(const Tensor& tensor) {
  return tensor.device_type() == nb::device::cuda::value ||
         tensor.device_type() == nb::device::cuda_managed::value;
}

std::string device_of(const Tensor& tensor) {
  return is_on_gpu(tensor) ? fmt::format("GPU {}", tensor.device_id()) : "the CPU";
}

/// An array that Basalt owns, for a library to take over through DLPack.
nb::object own_array(const Place& place, const Shape& shape, Entry entry) {
  using Memory = Buffer<std::byte>;
  auto memory =
      std::make_unique<Memory>(new_queue(place), std::max<Index>(product(shape), 1) * bytes_of(entry));
  std::byte* const data = memory->data();
  const nb::capsule owner(memory.release(), [](void* held) noexcept { delete static_cast<Memory*>(held); });
  const std::vector<std::size_t> sizes(shape.begin(), shape.end());
  return nb::ndarray<nb::array_api>(data, sizes.size(), sizes.data(), owner, nullptr, dtype_of(entry),
                                    place ? nb::device::cuda::value : nb::device::cpu::value,
                                    place ? place->device : 0)
      .cast();
}

std::string describe(Failure failure, Info info) {
  switch (failure) {
    case Failure::Singular:
      return fmt::format("is singular: pivot {} is zero", info);
    case Failure::Indefinite:
      return fmt::format("is not positive definite: its leading minor of order {} is not positive", info);
    case Failure::RankDeficient:
      return fmt::format("lacks full rank: column {} (row, if it is wide) depends on those before it", info);
  }
  std::unreachable();
}

}  // namespace

Call::Call(std::string function, nb::object library, nb::handle engine, bool checks_finite, bool returns_info)
    : function_(std::move(function)),
      library_(std::move(library)),
      engine_(engine.is_none() ? &batched_engine()
                               : static_cast<const Engine*>(nb::cast<nb::capsule>(engine).data())),
      checks_finite_(checks_finite && !returns_info),
      returns_info_(returns_info),
      is_immutable_(nb::cast<bool>(library_.attr("is_immutable"))) {}

Array Call::input(std::string_view name, nb::handle object, Member member, bool is_expendable) {
  Tensor tensor;
  if (!nb::try_cast(library_.attr("export")(object), tensor, false) ||
      (!is_on_gpu(tensor) && tensor.device_type() != nb::device::cpu::value)) {
    refuse("{} must be a dense array on the CPU or on a CUDA GPU", name);
  }
  const auto least = static_cast<std::size_t>(member);
  if (tensor.ndim() < least || tensor.ndim() > least + Leading::most) {
    refuse("{} has shape {}, but must have from {} to {} dimensions", name, shape_of(tensor), least,
           least + Leading::most);
  }
  if (tensor.data() == nullptr && tensor.size() > 0) refuse("{} has no memory behind it", name);
  Array array(name, nb::borrow(object), tensor, member);
  array.is_expendable = is_expendable && nb::cast<bool>(library_.attr("give_up")(object));
  if (!first_) {
    first_ = array;
    if (is_on_gpu(tensor)) {
      const auto stream = nb::cast<std::uintptr_t>(library_.attr("stream")(tensor.device_id()));
      place_ = cuda::Stream{tensor.device_id(), std::bit_cast<void*>(stream)};
    }
  } else if (device_of(tensor) != device_of(first_->tensor)) {
    refuse("{} is on {}, but {} is on {}", name, device_of(tensor), first_->name, device_of(first_->tensor));
  }
  return array;
}

Array Call::square_input(std::string_view name, nb::handle object, bool is_expendable) {
  Array a = input(name, object, Member::Matrix, is_expendable);
  if (a.matrix.rows != a.matrix.columns)
    refuse("{} has shape {}, but must be square", name, shape_of(a.tensor));
  return a;
}

Array Call::right_hand_sides(nb::handle object, Array& a, Index rows, bool is_expendable) {
  const bool is_vector = nb::cast<int>(object.attr("ndim")) <= 1;
  Array b = input("b", object, is_vector ? Member::Vector : Member::Matrix, is_expendable);
  if (b.matrix.rows != rows) {
    refuse("b has shape {}, but must have shape ({},) or (..., {}, k){}", shape_of(b.tensor), rows, rows,
           b.matrix.columns == rows ? "; pass a batch of vectors as b[..., None]" : "");
  }
  if (b.matrix.entry != a.matrix.entry) refuse("b must have the type of {}", a.name);
  if (a.may_overlap(b)) a.is_expendable = b.is_expendable = false;
  return b;
}

Shape Call::broadcast(const Array& a, const Array& b) const {
  const bool a_is_longer = a.batch.size() >= b.batch.size();
  Shape shape = a_is_longer ? a.batch : b.batch;
  const Shape& other = a_is_longer ? b.batch : a.batch;
  for (std::size_t d = 0; d < other.size(); ++d) {
    Index& size = shape[shape.size() - other.size() + d];
    if (size == 1) size = other[d];
    if (other[d] != 1 && other[d] != size) {
      refuse("the batch shapes {} of {} and {} of {} do not broadcast", to_text(a.batch), a.name,
             to_text(b.batch), b.name);
    }
  }
  return shape;
}

Array Call::allocate(const Shape& shape, Entry entry, Member member) {
  if (is_immutable_) {
    const nb::object object = own_array(place_, shape, entry);
    return {{}, object, nb::cast<Tensor>(object), member};
  }
  const char letter[] = {static_cast<char>(entry), 0};
  const nb::object object = library_.attr("empty")(first_->object, to_tuple(shape), nb::str(letter));
  return {{}, object, nb::cast<Tensor>(library_.attr("export_new")(object)), member};
}

std::byte* Call::allocate_bytes(Index bytes) {
  return temporaries_.emplace_back(allocate({(bytes + 3) / 4}, Entry::Int32, Member::Vector)).matrix.data;
}

Array Call::result(const Shape& batch, Entry entry, Member member, Index rows, Index columns) {
  const bool is_turned = member == Member::Matrix && rows > 1 && columns > 1;
  Shape shape = batch;
  if (member != Member::Scalar) shape.push_back(is_turned ? columns : rows);
  if (member == Member::Matrix) shape.push_back(is_turned ? rows : columns);
  Array array = allocate(shape, entry, member);
  // Libraries differ in the steps that they give to dimensions of size 0 and 1.
  array.matrix = Operand::packed(array.matrix.data, entry, rows, columns, 1);
  array.is_transposed = is_turned;
  return array;
}

Array Call::result_from(const Array& source, const Shape& batch) {
  if (source.is_expendable && source.batch == batch && source.over(batch).is_packed()) return source;
  return result(batch, source.matrix.entry, source.member, source.matrix.rows, source.matrix.columns);
}

Operand Call::info(const Shape& batch, Failure failure, std::string_view culprit) {
  failure_ = failure;
  culprit_ = culprit;
  const Index count = product(batch);
  if (returns_info_) {
    info_ = result(batch, Entry::Int32, Member::Scalar);
  } else {
    if (!outcomes_) outcomes_.emplace(place_);
    info_.emplace(batch, Operand::packed(room_for_info(count), Entry::Int32, 1, 1, 1));
  }
  return Operand::packed(info_->matrix.data, Entry::Int32, 1, 1, count);
}

// Asking the library is slow.
std::byte* Call::room_for_info(Index count) {
  auto& few = outcomes_->sheet().info;
  if (count <= std::ssize(few)) return reinterpret_cast<std::byte*>(few.data());
  if (place_) return allocate_bytes(count * Index{sizeof(Info)});
  host_info_ = std::make_unique_for_overwrite<Info[]>(count);
  return reinterpret_cast<std::byte*>(host_info_.get());
}

void Call::run(Index count, Index member_bytes, const Scratch& scratch, const Work& work) {
  if (count == 0) return;
  if (checks_finite_ && !outcomes_) outcomes_.emplace(place_);
  const Index scratch_bytes = place_ ? scratch.bytes(count) : 0;
  std::byte* const memory = scratch_bytes > 0 ? allocate_bytes(scratch_bytes) : nullptr;
  if (place_ && outcomes_) outcomes_->expect_writes();
  const nb::gil_scoped_release released;
  if (place_) return run_on_gpu(place_, count, memory, work);
  run_on_cpu(count, member_bytes + scratch.member_bytes(), !engine_->has_own_workers(), scratch, work);
}

void Call::finish() {
  if (!outcomes_) {
    if (!place_ || !is_immutable_) return;
    const nb::gil_scoped_release released;
    return await_gpu(place_);
  }
  const Index count = info_ ? product(info_->batch) : 0;
  Outcomes::Sheet& sheet = outcomes_->sheet();
  const bool is_info_on_sheet = count <= std::ssize(sheet.info);
  if (!is_info_on_sheet) {
    run(1, 0, {}, [&](const Share& share) {
      share.inspect(Operand::packed(info_->matrix.data, Entry::Int32, count, 1, 1), {&sheet.of_info});
    });
  }
  if (place_) {
    const nb::gil_scoped_release released;
    outcomes_->await();
  }
  if (sheet.of_a != 0 || sheet.of_b != 0)
    refuse("{} must not contain infs or NaNs", sheet.of_a != 0 ? first_->name : "b");
  if (is_info_on_sheet ? std::ranges::count(std::span(sheet.info).first(count), 0) < count
                       : sheet.of_info != 0)
    raise_failure();
}

void Call::raise_failure() {
  std::vector<Info> all(product(info_->batch));
  const Queue queue = new_queue(place_);
  copy(queue, info_->matrix.member<Info>(0), all.data(), std::ssize(all));
  queue.sync();
  const auto failed = std::ranges::find_if(all, [](Info info) { return info != 0; });
  Shape index = info_->batch;
  for (Index rest = failed - all.begin(), d = std::ssize(index); d-- > 0; rest /= info_->batch[d])
    index[d] = rest % info_->batch[d];

  const std::string subject = index.empty()
                                  ? std::string(culprit_)
                                  : fmt::format("member [{}] of {}", fmt::join(index, ", "), culprit_);
  if (*failed == bad_pivots) refuse("{} has pivots that no factorisation can have made", subject);
  const std::string message = fmt::format("{}: {} {}", function_, subject, describe(failure_, *failed));
  const nb::object type = nb::module_::import_("numpy.linalg").attr("LinAlgError");
  const nb::object error = type(message.c_str());
  error.attr("member") = to_tuple(index);
  error.attr("info") = *failed;
  PyErr_SetObject(type.ptr(), error.ptr());
  throw nb::python_error();
}

nb::object Call::deliver(const Array& array) {
  const nb::object object =
      is_immutable_ ? library_.attr("take")(array.object, first_->object) : array.object;
  return array.is_transposed ? library_.attr("transpose")(object) : object;
}

nb::object Call::answer(nb::object result) {
  return returns_info_ ? nb::make_tuple(result, deliver(*info_)) : std::move(result);
}

}  // namespace basalt::python
