#pragma once

#include <basalt/types.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "file.hpp"
#include "message.hpp"

namespace basalt::cli {

/// Reads a file or a pipe once, in constant memory. Lines end with LF, CRLF, CR or the end of the file.
class LineReader {
 public:
  static constexpr std::size_t line_limit = std::size_t{1} << 20;

  explicit LineReader(const std::string& path);

  /// The next line without its ending, valid until the next call.
  std::optional<std::string_view> next();

  /// The number of the line last read, from 1.
  [[nodiscard]] Index line() const { return line_; }
  /// "FILE:LINE", to begin a message.
  [[nodiscard]] std::string place(Index line) const;

  /// Fails at the line last read.
  template <class... Arguments>
  [[noreturn]] void reject(fmt::format_string<Arguments...> format, Arguments&&... arguments) const {
    fail("{}: {}", place(line_), fmt::format(format, std::forward<Arguments>(arguments)...));
  }

 private:
  /// Appends to `unread_`. False at the end of the file.
  bool read_more();

  std::string path_;
  File file_;
  std::vector<char> buffer_;
  std::string_view unread_;
  Index line_ = 0;
  bool after_carriage_return_ = false;
};

}  // namespace basalt::cli
