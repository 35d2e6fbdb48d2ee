// The banner and the size line of a Matrix Market file.
#pragma once

#include <basalt/types.hpp>

#include <string_view>

#include "line_reader.hpp"

namespace basalt::cli {

enum class Format : char { Coordinate, Array };
enum class Field : char { Real, Integer, Complex, Pattern };
enum class Symmetry : char { General, Symmetric, SkewSymmetric, Hermitian };

struct Header {
  Format format = Format::Coordinate;
  Field field = Field::Real;
  Symmetry symmetry = Symmetry::General;
  Index rows = 0;
  Index columns = 0;
  /// The lines of values that follow.
  Index entries = 0;
};

/// Refuses a header that contradicts itself or claims more than memory can hold.
Header read_header(LineReader& reader);

/// As a banner spells them.
std::string_view to_string(Format format);
std::string_view to_string(Field field);
std::string_view to_string(Symmetry symmetry);

}  // namespace basalt::cli
