#include <unistd.h>

#include <filesystem>

#include "commands.hpp"
#include "message.hpp"

namespace basalt::cli {

// The tuner checks results against LAPACK, and times them with the benchmark's rigs. As part of this program,
// it would make every other command load LAPACK and the GPU vendor's libraries.
void become_tuner(char** arguments) {
  std::string program = std::filesystem::read_symlink("/proc/self/exe").replace_filename("basalt-bench");
  arguments[0] = program.data();
  execv(program.c_str(), arguments);
  fail_on_file(program, "start the tuner");
}

}  // namespace basalt::cli
