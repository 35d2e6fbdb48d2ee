#pragma once

#include <basalt/types.hpp>

#include <string_view>

#include "line_reader.hpp"

namespace basalt::cli {

/// Takes the words of a line in turn. `what` names the expected word in messages.
class Words {
 public:
  Words(const LineReader& reader, std::string_view line);

  /// Whether nothing but a comment is left.
  [[nodiscard]] bool empty() const { return rest_.empty() || rest_.front() == '%'; }

  std::string_view word(std::string_view what);
  Index whole_number(std::string_view what);
  /// A finite number, in C's or Fortran's notation.
  double number(std::string_view what);
  /// Fails if a word is left after `what`.
  void finish(std::string_view what) const;

 private:
  void skip_blanks();

  const LineReader* reader_;
  std::string_view rest_;
};

/// The words of the next line that has any. They are empty at the end of the file.
Words next_words(LineReader& reader);

}  // namespace basalt::cli
