#!/usr/bin/env bash
# Installs a build, moves the prefix, then builds and runs the examples through find_package and pkg-config.
# Usage: install.sh BUILD_DIR LIBDIR HAS_PROGRAMS, with CMAKE_COMMAND, CC, CFLAGS, CXX and CXXFLAGS set.
set -euxo pipefail
build=$1 libdir=$2 has_programs=$3
here=$(dirname "$(realpath "$0")")
examples=$here/../../examples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

DESTDIR='' "$CMAKE_COMMAND" --install "$build" --prefix "$work/original"
prefix=$work/moved
mv original "$prefix"

expect_solution() { [[ $("$1") == "info = 0, x[49] = 1250" ]]; }

# consume LANGUAGE SOURCE COMPILER FLAGS
consume() {
  "$CMAKE_COMMAND" -S "$here/consumer" -B "$1" -DLANGUAGE="$1" -DSOURCE="$2" -DCMAKE_PREFIX_PATH="$prefix"
  "$CMAKE_COMMAND" --build "$1"
  expect_solution "$1/consumer"

  local flags
  read -ra flags <<<"$4 $(PKG_CONFIG_LIBDIR=$prefix/$libdir/pkgconfig pkg-config --cflags --libs basalt)"
  "$3" "$2" "${flags[@]}" -Wl,-rpath,"$prefix/$libdir" -o consumer
  expect_solution ./consumer
}

consume C "$examples/first_solve.c" "$CC" "$CFLAGS -std=c23"
consume CXX "$examples/first_solve.cpp" "$CXX" "$CXXFLAGS -std=c++20"

if [[ -e $prefix/$libdir/libbasalt_tile.so ]]; then
  read -ra flags <<<"$CFLAGS $(PKG_CONFIG_LIBDIR=$prefix/$libdir/pkgconfig pkg-config --cflags --libs basalt-tile)"
  "$CC" "$here/tiled.c" "${flags[@]}" -lm -Wl,-rpath,"$prefix/$libdir" -o tiled
  ./tiled
fi

cp -r "$here/qmcpack" .
cp "$prefix"/share/basalt/qmcpack/* qmcpack/OMPTarget
"$CMAKE_COMMAND" -S qmcpack -B switched -DCMAKE_PREFIX_PATH="$prefix"
"$CMAKE_COMMAND" --build switched
switched/caller

if ((has_programs)); then
  "$prefix/bin/basalt" devices >devices.txt
  if [[ -n ${BASALT_REQUIRE_OPENMP:-} ]]; then grep openmp devices.txt; fi
  "$prefix/bin/basalt-bench" --help
fi
