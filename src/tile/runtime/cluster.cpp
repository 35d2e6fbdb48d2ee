#include "tile/runtime/cluster.hpp"

#include <basalt/error.hpp>
#include <basalt/tile/runtime.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "tile/runtime/wire.hpp"

namespace basalt::tile {
namespace {

enum class Type : char { Failure, Error, Other };

/// `code` is a Failure's info, or an Error's kind.
std::string pack(const Thrown& thrown) {
  if (!thrown.exception) return {};
  const auto packed = [&](Type type, std::int32_t code, const std::string& message) {
    return to_wire(thrown.number, type, code, message);
  };
  try {
    std::rethrow_exception(thrown.exception);
  } catch (const Failure& failure) {
    return packed(Type::Failure, failure.info(), failure.what());
  } catch (const Error& error) {
    return packed(Type::Error, static_cast<std::int32_t>(error.kind()), error.what());
  } catch (const std::exception& other) {
    return packed(Type::Other, 0, other.what());
  } catch (...) {
    return packed(Type::Other, 0, "an exception of unknown type");
  }
}

std::int64_t number_in(const std::string& packed) {
  std::int64_t number = std::numeric_limits<std::int64_t>::max();
  if (!packed.empty()) from_wire(packed, number);
  return number;
}

std::exception_ptr unpack(const std::string& packed, int rank) {
  std::int64_t number = 0;
  Type type{};
  std::int32_t code = 0;
  std::string message;
  from_wire(packed, number, type, code, message);
  if (type == Type::Failure) return std::make_exception_ptr(Failure(message, code));
  message += fmt::format(" (on rank {})", rank);
  if (type == Type::Other) return std::make_exception_ptr(std::runtime_error(message));
  return std::make_exception_ptr(Error(static_cast<Error::Kind>(code), message));
}

auto first_unlike(const std::vector<std::string>& messages) {
  return std::ranges::find_if(messages, [&](const std::string& other) { return other != messages.front(); });
}

}  // namespace

Cluster::Cluster(std::shared_ptr<Network> network)
    : network_(std::move(network)), neighbours_(network_->open()) {}

std::vector<std::string> Cluster::exchange(Purpose purpose, const std::string& message) const {
  // An exception that ends this rank's Runtime alone may leave the others waiting for its tiles.
  const auto patience =
      std::uncaught_exceptions() > 0 ? std::optional(std::chrono::seconds(60)) : std::nullopt;
  std::vector<std::string> messages = network_->all_gather(static_cast<char>(purpose) + message, patience);
  if (messages.empty()) end_job("an exception ended the Runtime on this rank, and the others did not follow");
  for (std::string& each : messages) {
    if (each.front() != static_cast<char>(purpose)) end_job("the ranks did not make the same calls");
    each.erase(0, 1);
  }
  return messages;
}

std::exception_ptr Cluster::earliest(const Thrown& own) const {
  const std::vector<std::string> all = exchange(Purpose::Outcome, pack(own));
  const auto first = std::ranges::min_element(all, {}, number_in);
  if (first->empty()) return nullptr;
  // Ranks that threw the same keep their own, with its type.
  return *first == all[network_->rank()] ? own.exception
                                         : unpack(*first, static_cast<int>(first - all.begin()));
}

void Cluster::together(const std::function<void()>& action) const {
  Thrown own;
  try {
    action();
  } catch (...) {
    own.exception = std::current_exception();
  }
  if (const std::exception_ptr first = earliest(own)) std::rethrow_exception(first);
}

void Cluster::check_alike(std::string_view routine, std::string_view what,
                          const std::string& description) const {
  const std::vector<std::string> all =
      exchange(Purpose::Check, fmt::format("{} in {}", description, routine));
  const auto other = first_unlike(all);
  if (other == all.end()) return;
  throw Error(Error::Kind::BadArgument,
              fmt::format("{}: all ranks must give the same {}, but rank 0 has {}, and rank {} has {}",
                          routine, what, all.front(), other - all.begin(), *other));
}

void Cluster::check_in_step(Purpose purpose, std::uint64_t digest) const {
  const std::vector<std::string> all = exchange(purpose, std::to_string(digest));
  if (first_unlike(all) != all.end()) end_job("the ranks did not submit the same tasks");
}

void Cluster::end_job(std::string_view why) const {
  fmt::print(stderr, "basalt: rank {} ends the job: {}\n", network_->rank(), why);
  network_->abort_job();
  std::abort();
}

}  // namespace basalt::tile
