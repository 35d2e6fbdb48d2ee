// libFuzzer's entry point: any bytes give a valid matrix or an error.
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <stdexcept>

#include "matrix_market.hpp"
#include "validity.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace cli = basalt::cli;
  static const int file = memfd_create("input", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, data, size, 0) != static_cast<ssize_t>(size)) std::abort();
  try {
    if (!cli::is_valid(cli::read_matrix_market(fmt::format("/dev/fd/{}", file)).matrix)) std::abort();
  } catch (const std::runtime_error& error) {
    if (!cli::is_harmless(error.what())) std::abort();
  }
  return 0;
}
