#include "output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <tuple>
#include <utility>

#include "message.hpp"

namespace basalt::cli {
namespace {

namespace fs = std::filesystem;
using Status = struct stat;

/// Follows links, also to a file that does not exist yet, but not those in /proc that stand for descriptors.
fs::path follow_links(fs::path path) {
  while (fs::is_symlink(path)) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path());
    if (folder.native().starts_with("/proc/")) break;
    path = folder / fs::read_symlink(path);
  }
  return path;
}

bool is_open_as_standard_output(const Status& file) {
  Status output{};
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file.st_dev && output.st_ino == file.st_ino;
}

mode_t permissions_of_new_files() {
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

OutputFile::OutputFile(std::string path) : path_(std::move(path)) {
  Status old{};
  const bool exists = stat(path_.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail_on_file(path_, "write");
  target_ = follow_links(path_);
  is_standard_output_ = exists && is_open_as_standard_output(old);

  if (is_standard_output_) {
    adopt(dup(STDOUT_FILENO));
  } else if (exists && !fs::is_regular_file(fs::symlink_status(target_))) {
    adopt(open(path_.c_str(), O_WRONLY | O_APPEND));
  } else {
    // Renaming would replace even a write-protected file.
    if (exists && access(path_.c_str(), W_OK) != 0) fail_on_file(path_, "write");
    open_temporary();
    // The solution is still wanted where the user may not set these, or the file system has none.
    const int descriptor = fileno(file_.get());
    if (exists) std::ignore = fchown(descriptor, geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
    std::ignore = fchmod(descriptor, exists ? old.st_mode & ALLPERMS : permissions_of_new_files());
  }
}

void OutputFile::write(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), file_.get()) != text.size()) fail_on_file(path_, "write");
}

void OutputFile::finish() {
  if (std::fflush(file_.get()) != 0) fail_on_file(path_, "write");
  if (!temporary_.path.empty() && fsync(fileno(file_.get())) != 0) fail_on_file(path_, "write");
  file_.reset();
}

void OutputFile::commit() {
  if (temporary_.path.empty()) return;
  if (std::rename(temporary_.path.c_str(), target_.c_str()) != 0) fail_on_file(path_, "replace the file");
  temporary_.path.clear();
}

void OutputFile::adopt(int descriptor) {
  if (descriptor >= 0) file_.reset(fdopen(descriptor, "w"));
  if (!file_) fail_on_file(path_, "write");
}

void OutputFile::open_temporary() {
  std::string name = target_.parent_path() / ".basalt-XXXXXX";
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) fail_on_file(path_, "create a file in its folder");
  temporary_.path = std::move(name);
  adopt(descriptor);
}

OutputFile::Temporary::~Temporary() {
  if (!path.empty()) unlink(path.c_str());
}

}  // namespace basalt::cli
