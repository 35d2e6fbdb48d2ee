#include "batch/check.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <utility>
#include <vector>

#include "core/misuse.hpp"

namespace basalt {
namespace {

/// Whether `steps` steps of `step` elements stay within what a pointer can span.
bool addressable(Index steps, Index step, std::size_t element_bytes) {
  Index elements = 0;
  Index bytes = 0;
  return !__builtin_mul_overflow(steps, step, &elements) &&
         !__builtin_mul_overflow(elements, 4 * element_bytes, &bytes);
}

/// Members may lie in each other's padding, so a short stride alone proves no overlap.
bool members_overlap(const Arrays& arrays) {
  const Index stride = std::abs(arrays.members.stride());
  // Interleaved members all fit between the columns of the first.
  if (stride >= arrays.rows && (arrays.count - 1) * stride + arrays.rows <= arrays.ld) return false;
  const Index extent = (arrays.columns - 1) * arrays.ld + arrays.rows;
  for (Index apart = 1; apart < arrays.count && apart * stride < extent; ++apart) {
    const Index row = apart * stride % arrays.ld;
    if (row < arrays.rows || arrays.ld - row < arrays.rows) return true;
  }
  return false;
}

using Addresses = std::span<const void* const>;

/// The usual arrays ascend or descend, and then one scan rules out both nulls and repeats.
bool is_ordered(Addresses addresses) {
  if (addresses.front() == nullptr || addresses.back() == nullptr) return false;
  return std::ranges::adjacent_find(addresses, std::greater_equal()) == addresses.end() ||
         std::ranges::adjacent_find(addresses, std::less_equal()) == addresses.end();
}

/// The first address that repeats an earlier one, or the end. None may be null.
Addresses::iterator first_repeat(Addresses addresses) {
  // A flat hash table, since sorting or a std::unordered_set would take longer than small members' work.
  constexpr std::uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  std::vector<const void*> seen(std::bit_ceil(2 * addresses.size()));
  const std::size_t last_slot = seen.size() - 1;
  return std::ranges::find_if(addresses, [&](const void* address) {
    const auto bits = reinterpret_cast<std::uintptr_t>(address);
    std::size_t slot = (bits ^ bits >> 17U) * golden_ratio >> std::countl_zero(std::uint64_t{last_slot});
    while (seen[slot] != nullptr && seen[slot] != address) slot = (slot + 1) & last_slot;
    return std::exchange(seen[slot], address) == address;
  });
}

}  // namespace

void Check::refuse_letter(std::string_view argument, char letter, std::string_view allowed) const {
  refuse(to_string(routine_), argument, fmt::format("{:?}", std::string_view(&letter, 1)),
         fmt::format("be {} or {}", fmt::join(allowed.substr(0, allowed.size() - 1), ", "), allowed.back()));
}

void Check::refuse_size(std::string_view argument, Index value, Index most) const {
  refuse(to_string(routine_), argument, value,
         value < 0 ? "not be negative" : fmt::format("be at most {}", most));
}

void Check::refuse_bound(std::string_view argument, Index value, std::string_view relation, Index bound,
                         std::string_view meaning) const {
  refuse(to_string(routine_), argument, value, fmt::format("{} {} = {}", relation, meaning, bound));
}

void Check::refuse_overlap(std::string_view argument, const Members& output, std::string_view other) const {
  refuse(to_string(routine_), argument, output.base(), fmt::format("differ from {}", other));
}

void Check::arrays(const ArrayNames& names, const Arrays& arrays, std::string_view rows_meaning,
                   Access access) const {
  equal(names.count, arrays.count, count_, "the count");
  const bool is_empty = arrays.rows == 0 || arrays.columns == 0 || count_ <= 0 || access == Access::None;
  const bool is_strided = arrays.members.layout() == Layout::Strided;
  if (!is_empty) {
    steps(names.offset, arrays.offset, 1, arrays.element_bytes);
    pointer(names.array, arrays.members.base(),
            is_strided ? alignment(arrays.element_bytes, arrays.host_alignment) : alignof(void*));
  }
  at_least(names.ld, arrays.ld, std::max<Index>(arrays.rows, 1), rows_meaning);
  if (is_empty) return;
  steps(names.ld, arrays.ld, arrays.columns, arrays.element_bytes);
  if (is_strided) {
    strides(names, arrays, access);
  } else if (on_host_) {
    host_pointers(names.array, arrays.members, access);
  }
}

void Check::steps(std::string_view argument, Index step, Index times, std::size_t element_bytes) const {
  if (addressable(times, step, element_bytes)) return;
  refuse(to_string(routine_), argument, step, "keep a member within the address space");
}

void Check::values(std::string_view argument, const void* address, std::size_t bytes,
                   std::size_t host_alignment) const {
  pointer(argument, address, alignment(bytes, host_alignment));
}

void Check::apart(std::string_view argument, Addresses addresses) const {
  if (addresses.empty()) return;
  if (const auto repeat = first_repeat(addresses); repeat != addresses.end())
    refuse(to_string(routine_), argument, fmt::format("{} twice", *repeat),
           "keep the members of an output apart");
}

void Check::info(std::span<Info> info) const {
  if (count_ <= 0) return;
  pointer("info", info.data(), alignof(Info));
  at_least("info.size", std::ssize(info), count_, "the count");
}

void Check::aligned(std::string_view argument, const void* address, std::size_t alignment) const {
  if ((reinterpret_cast<std::uintptr_t>(address) & (alignment - 1)) != 0) {
    refuse(to_string(routine_), argument, address, fmt::format("be aligned to {} bytes", alignment));
  }
}

void Check::pointer(std::string_view argument, const void* address, std::size_t alignment) const {
  if (address == nullptr) refuse(to_string(routine_), argument, "null", "point to an array");
  aligned(argument, address, alignment);
  if (!backend_.reaches(address)) {
    refuse(to_string(routine_), argument, address,
           fmt::format("point to memory that the queue's device ({}) can reach", backend_.device().name));
  }
}

void Check::strides(const ArrayNames& names, const Arrays& arrays, Access access) const {
  if (count_ == 1) return;
  const Index stride = arrays.members.stride();
  if (!addressable(count_ - 1, stride, arrays.element_bytes)) {
    refuse(to_string(routine_), names.stride, stride, "keep the batch within the address space");
  }
  if (access == Access::Write && members_overlap(arrays)) {
    refuse(to_string(routine_), names.stride, stride,
           fmt::format("keep the members of an output apart, as {} would", arrays.columns * arrays.ld));
  }
}

void Check::host_pointers(std::string_view argument, const Members& members, Access access) const {
  const Addresses addresses(static_cast<const void* const*>(members.base()),
                            static_cast<std::size_t>(count_));
  const auto member_at = [&](const void* address) {
    return std::ranges::find(addresses, address) - addresses.begin();
  };
  if (!is_ordered(addresses)) {
    if (const Index member = member_at(nullptr); member < count_) {
      refuse(to_string(routine_), argument, fmt::format("null at member {}", member), "point to an array");
    }
    const auto repeat = access == Access::Write ? first_repeat(addresses) : addresses.end();
    if (repeat != addresses.end()) {
      refuse(to_string(routine_), argument,
             fmt::format("{} at members {} and {}", *repeat, member_at(*repeat), repeat - addresses.begin()),
             "keep the members of an output apart");
    }
  }
  pointer(argument, addresses.back(), 1);
}

}  // namespace basalt
