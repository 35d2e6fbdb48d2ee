#!/usr/bin/env bash
# Makes the Debian package, unpacks it, and builds and runs an example with it.
# Usage: deb.sh BUILD_DIR
# shellcheck source=tests/install/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

command -v dpkg-shlibdeps || exit 77
"$CPACK_COMMAND" --config "$1/CPackConfig.cmake" -B "$work"
dpkg-deb --field basalt_*.deb Depends | grep libfmt
dpkg-deb --extract basalt_*.deb unpacked
consume packaged C "$examples/first_solve.c" -DCMAKE_PREFIX_PATH="$work/unpacked/usr"
if [[ -e $1/lib/libbasalt_tile.so ]]; then find unpacked -name basalt-start-starpu -executable | grep .; fi
