#pragma once

#include <cstdio>
#include <memory>

namespace basalt::cli {

struct CloseFile {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// Closing reports no error, so a writer flushes first.
using File = std::unique_ptr<std::FILE, CloseFile>;

}  // namespace basalt::cli
