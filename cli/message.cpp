#include "message.hpp"

#include <fmt/format.h>

#include <cerrno>

namespace basalt::cli {

void fail_on_file(std::string_view path, std::string_view action) {
  const int cause = errno;
  throw fmt::system_error(cause, "{}: cannot {}", printable(path), action);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string printable(std::string_view name) {
  const std::string escaped = fmt::format("{:?}", name);
  const bool is_plain = !name.empty() && escaped.size() == name.size() + 2;
  return is_plain ? std::string(name) : escaped;
}

}  // namespace basalt::cli
