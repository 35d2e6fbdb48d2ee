#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "file.hpp"

namespace basalt::cli {

/// A regular file is written under another name and replaced by `commit`, so a failure leaves it as it was.
/// Devices, pipes and open descriptors, which cannot be replaced, are written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);

  [[nodiscard]] bool is_standard_output() const { return is_standard_output_; }

  void write(std::string_view text);
  /// Ends the writing. This is where a full disk shows at the latest.
  void finish();
  /// Puts the finished file in place.
  void commit();

 private:
  /// Removes a file, unless its path has been cleared.
  struct Temporary {
    std::string path;

    Temporary() = default;
    Temporary(const Temporary&) = delete;
    Temporary& operator=(const Temporary&) = delete;
    ~Temporary();
  };

  void adopt(int descriptor);
  void open_temporary();

  std::string path_;
  /// `path_` with its symbolic links followed.
  std::filesystem::path target_;
  Temporary temporary_;
  File file_;
  bool is_standard_output_ = false;
};

}  // namespace basalt::cli
