#!/usr/bin/env bash
# Installs a build, moves the prefix, then builds and runs the examples through find_package and pkg-config.
# Usage: install.sh BUILD_DIR LIBDIR HAS_PROGRAMS, with CMAKE_COMMAND, CC, CFLAGS, CXX and CXXFLAGS set, and FC if
# there is a Fortran compiler.
# shellcheck source=tests/install/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"
build=$1 libdir=$2 has_programs=$3

DESTDIR='' "$CMAKE_COMMAND" --install "$build" --prefix "$work/original"
prefix=$work/moved
mv original "$prefix"

# link_with PACKAGE COMPILER FLAGS ARGUMENT... makes ./linked through pkg-config.
link_with() {
  local flags
  read -ra flags <<<"$3 $(PKG_CONFIG_LIBDIR=$prefix/$libdir/pkgconfig pkg-config --cflags --libs "$1")"
  "$2" "${@:4}" "${flags[@]}" -Wl,-rpath,"$prefix/$libdir" -o linked
}

consume c C "$examples/first_solve.c" -DCMAKE_PREFIX_PATH="$prefix"
link_with basalt "$CC" "$CFLAGS -std=c23" "$examples/first_solve.c"
expect_solution ./linked

consume cxx CXX "$examples/first_solve.cpp" -DCMAKE_PREFIX_PATH="$prefix"
link_with basalt "$CXX" "$CXXFLAGS -std=c++20" "$examples/first_solve.cpp"
expect_solution ./linked

if [[ -n ${FC:-} ]]; then
  consume fortran Fortran "$examples/first_solve.f90" -DCMAKE_PREFIX_PATH="$prefix"
  link_with basalt "$FC" "-std=f2018 -Wall -Werror" "$prefix/include/basalt/basalt.f90" "$here/arguments.f90"
  ./linked
fi

if [[ -e $prefix/$libdir/libbasalt_tile.so ]]; then
  link_with basalt-tile "$CC" "$CFLAGS -lm" "$here/tiled.c"
  ./linked
fi

if [[ -e $prefix/$libdir/libbasalt_sundials.so ]]; then
  "$CMAKE_COMMAND" c -DSOURCE="$here/sundials.c" -DLIBRARY=sundials
  "$CMAKE_COMMAND" --build c
  c/consumer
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
