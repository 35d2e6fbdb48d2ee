// What only host memory and host threads can show.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "blas/fixture.hpp"
#include "core/routines.hpp"

namespace basalt::test {
namespace {

/// Half an element is alignment enough for a complex number on the host.
enum class Place : char { AtLowerFence, AtUpperFence, HalfAnElementIn };

/// Memory between two pages that end the program if they are touched. Unlike a sanitizer, this watches the
/// optimised kernels, and their masked loads too.
class Fenced {
 public:
  Fenced()
      : first_(static_cast<std::byte*>(
            mmap(nullptr, size + 2 * page_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    require(first_ != MAP_FAILED && mprotect(first_ + page_, size, PROT_READ | PROT_WRITE) == 0,
            "cannot map fenced memory");
  }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() { munmap(first_, size + 2 * page_); }

  /// A copy of a packed array.
  std::byte* hold(const std::byte* from, Index bytes, Place place, Index half_element) const {
    std::byte* to = first_ + page_ + (place == Place::AtUpperFence ? size - bytes : 0);
    if (place == Place::HalfAnElementIn) to += half_element;
    std::copy_n(from, bytes, to);
    return to;
  }

 private:
  static constexpr Index size = Index{1} << 20;

  Index page_ = sysconf(_SC_PAGESIZE);
  std::byte* first_;
};

class HostTest : public BlasTest {
 protected:
  void check_fenced(const BlasJob& job, Place place) {
    const Arithmetic arithmetic(precision());
    const Index half_element = arithmetic.is_complex ? arithmetic.element_bytes / 2 : 0;
    DeviceBlasJob packed(queue(), precision(), job);
    const BlasArguments& unfenced = packed.arguments();
    const auto bytes = [&](const OperandArgument& operand) {
      return operand.rows * operand.columns * job.count * arithmetic.element_bytes;
    };
    for_each_variant(unfenced.problem(), job.describe(), [&](const Queue& queue) {
      packed.upload();
      BlasArguments arguments = unfenced;
      for (std::size_t i = 0; OperandArgument* operand : {&arguments.a, &arguments.b, &arguments.c}) {
        operand->array.base = fenced_.at(i++).hold(operand->array.base, bytes(*operand), place, half_element);
      }
      arguments.call(queue);
      std::copy_n(arguments.c.array.base, bytes(arguments.c), unfenced.c.array.base);
      require_right(job, packed.download());
    });
  }

 private:
  std::array<Fenced, 3> fenced_;
};

BASALT_SUITE(BlasHost, HostTest, "cpu");

TEST_P(BlasHost, NothingBeyondAnArrayIsTouched) {
  for (const Routine routine : blas_routines) {
    for (int draw = 0; draw < 40; ++draw) {
      const Index most = random().pick(std::array<Index, 4>{4, 9, 20, 40});
      const auto size = [&] { return random().integer(1, most); };
      BlasJob job = plain_job(random_options(routine), {size(), size(), size()}, random().integer(1, 2));
      job.backwards.fill(draw % 3 == 0);
      check_fenced(job, random().pick(std::array{Place::AtLowerFence, Place::AtUpperFence,
                                                 Place::AtUpperFence, Place::HalfAnElementIn}));
    }
  }
}

// Threads divide these members among them at different places.
TEST_P(BlasHost, TwinsAgreeWhereverThreadsPart) {
  use_queue(Queue::cpu(7));
  for (const Routine routine : blas_routines) {
    const bool is_light = is_copy(routine) || is_rank_one(routine) || routine == Routine::Gemv;
    BlasJob job = plain_job(random_options(routine), is_light ? Sizes{290, 301} : Sizes{101, 110, 21}, 1);
    job.count = 3;
    check(job);
  }
}

}  // namespace
}  // namespace basalt::test
