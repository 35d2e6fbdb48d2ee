#include "line_reader.hpp"

#include <algorithm>
#include <cstring>

namespace basalt::cli {

LineReader::LineReader(const std::string& path)
    : path_(path), file_(std::fopen(path.c_str(), "rb")), buffer_(line_limit) {
  if (!file_) fail_on_file(path_, "read");
  if (!read_more()) fail("{}: the file is empty", printable(path_));
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (unread_.starts_with(byte_order_mark)) unread_.remove_prefix(byte_order_mark.size());
}

std::optional<std::string_view> LineReader::next() {
  if (unread_.empty() && !read_more()) return std::nullopt;
  if (std::exchange(after_carriage_return_, false) && unread_.front() == '\n') {
    unread_.remove_prefix(1);
    if (unread_.empty() && !read_more()) return std::nullopt;
  }
  ++line_;

  std::size_t length = 0;
  do {
    while (length < unread_.size() && unread_[length] != '\n' && unread_[length] != '\r') ++length;
    if (length == line_limit) reject("the line is {} bytes or longer; is this a binary file?", line_limit);
  } while (length == unread_.size() && read_more());

  const std::string_view text = unread_.substr(0, length);
  after_carriage_return_ = length < unread_.size() && unread_[length] == '\r';
  unread_.remove_prefix(std::min(length + 1, unread_.size()));
  return text;
}

std::string LineReader::place(Index line) const { return fmt::format("{}:{}", printable(path_), line); }

bool LineReader::read_more() {
  const std::size_t kept = unread_.size();
  if (std::feof(file_.get()) != 0) return false;
  if (kept > 0) std::memmove(buffer_.data(), unread_.data(), kept);
  const std::size_t added = std::fread(buffer_.data() + kept, 1, buffer_.size() - kept, file_.get());
  if (std::ferror(file_.get()) != 0) fail_on_file(path_, "read");
  unread_ = {buffer_.data(), kept + added};
  return added > 0;
}

}  // namespace basalt::cli
