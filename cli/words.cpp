#include "words.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <string>
#include <system_error>

namespace basalt::cli {
namespace {

bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

/// std::from_chars on a whole word, which may begin with a plus sign.
template <class T>
std::errc parse(std::string_view word, T& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const char* end = std::to_address(word.end());
  const auto [stop, error] = std::from_chars(std::to_address(word.begin()), end, value);
  return stop == end ? error : std::errc::invalid_argument;
}

}  // namespace

Words::Words(const LineReader& reader, std::string_view line) : reader_(&reader), rest_(line) {
  skip_blanks();
}

std::string_view Words::word(std::string_view what) {
  if (empty()) reader_->reject("the line ends before the {}", what);
  const std::string_view word(rest_.begin(), std::ranges::find_if(rest_, is_blank));
  rest_.remove_prefix(word.size());
  skip_blanks();
  return word;
}

Index Words::whole_number(std::string_view what) {
  const std::string_view text = word(what);
  Index value = 0;
  const std::errc error = parse(text, value);
  if (error == std::errc::result_out_of_range) reader_->reject("the {} {} is too large", what, excerpt(text));
  if (error != std::errc{}) reader_->reject("the {} {} is not a plain integer", what, excerpt(text));
  if (value < 0) reader_->reject("the {} {} is negative", what, value);
  return value;
}

double Words::number(std::string_view what) {
  const std::string_view text = word(what);
  double value = 0;
  if (parse(text, value) != std::errc{}) {
    std::string in_c_notation(text);
    std::ranges::replace_if(in_c_notation, [](char letter) { return letter == 'D' || letter == 'd'; }, 'e');
    const std::errc error = parse(in_c_notation, value);
    if (error == std::errc::invalid_argument)
      reader_->reject("the {} {} is not a number", what, excerpt(text));
    // from_chars does not tell underflow, which is harmless, from overflow.
    if (error == std::errc::result_out_of_range) value = std::strtod(in_c_notation.c_str(), nullptr);
  }
  if (!std::isfinite(value))
    reader_->reject("the {} {} is not finite in double precision", what, excerpt(text));
  return value;
}

void Words::finish(std::string_view what) const {
  if (!empty()) reader_->reject("unexpected {} after the {}", excerpt(rest_), what);
}

void Words::skip_blanks() { rest_ = {std::ranges::find_if_not(rest_, is_blank), rest_.end()}; }

Words next_words(LineReader& reader) {
  while (const auto line = reader.next()) {
    if (const Words words(reader, *line); !words.empty()) return words;
  }
  return {reader, {}};
}

}  // namespace basalt::cli
