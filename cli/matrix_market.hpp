#pragma once

#include <string>

#include "matrix.hpp"
#include "matrix_market_header.hpp"
#include "output_file.hpp"

namespace basalt::cli {

struct MatrixFile {
  Header header;
  /// With duplicates summed and both triangles filled in.
  SparseMatrix matrix;
};

/// Takes memory for the entries listed, or for an array's nonzero values. Errors name the file and the line.
MatrixFile read_matrix_market(const std::string& path);

/// Writes an array of `field`, real or complex, with the fewest digits that read back as the same numbers.
void write_matrix_market(OutputFile& file, const DenseMatrix& matrix, Field field);

}  // namespace basalt::cli
