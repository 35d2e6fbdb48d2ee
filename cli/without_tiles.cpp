#include "message.hpp"
#include "tiles.hpp"

namespace basalt::cli {

std::unique_ptr<Tiles> Tiles::start(DeviceKind /*device*/, const TileOptions& /*options*/) {
  fail("--tiled is not available: this build has no tile library, which needs StarPU");
}

}  // namespace basalt::cli
