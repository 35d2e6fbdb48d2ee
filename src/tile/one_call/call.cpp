#include "tile/one_call/call.hpp"

#include <basalt/tile/runtime.hpp>

#include <fmt/ranges.h>

#include "core/misuse.hpp"
#include "tile/runtime/on_its_own.hpp"
#include "tile/wrapping.hpp"

namespace basalt::tile::lapack {

Call::Call(std::string_view routine, std::initializer_list<Size> sizes) : routine_(routine) {
  for (const Size& size : sizes) at_most(size, std::numeric_limits<Pivot>::max());
}

void Call::at_most(Size size, Index most) const {
  if (size.value < 0 || size.value > most)
    refuse(routine_, size.name, size.value, fmt::format("be from 0 to {}", most));
}

void Call::check_letter(std::string_view name, char letter, std::string_view allowed) const {
  if (!allowed.contains(letter))
    refuse(routine_, name, letter, fmt::format("be one of {}", fmt::join(allowed, ", ")));
}

std::shared_ptr<Storage> Call::wrap(std::string_view name, const Window& whole, const void* data, Index ld,
                                    bool is_writable) const {
  const std::string_view ld_name = name == "a" ? "lda" : name == "b" ? "ldb" : "ldc";
  return wrap_array({routine_, name, ld_name}, whole, data, ld, is_writable, {});
}

void Call::run(const std::function<void()>& submit) { run_on_its_own(submit); }

Info Call::info(const std::function<void()>& submit) {
  try {
    run(submit);
    return 0;
  } catch (const Failure& failure) {
    return failure.info();
  }
}

double Call::value(const std::function<std::future<double>()>& submit) {
  std::future<double> result;
  run([&] { result = submit(); });
  return result.get();
}

}  // namespace basalt::tile::lapack
