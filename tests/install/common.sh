# shellcheck shell=bash
# What the tests of installs share. They work in a folder outside the checkout.
set -euxo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
root=$(realpath "$here/../..")
# shellcheck disable=SC2034  # for the scripts that source this one
examples=$root/examples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

expect_solution() { [[ $("$@") == "info = 0, x[49] = 1250" ]]; }

# consume FOLDER LANGUAGE SOURCE [CMAKE_OPTION...]
consume() {
  "$CMAKE_COMMAND" -Wno-unused-cli -S "$here/consumer" -B "$1" -DLANGUAGE="$2" -DSOURCE="$3" "${@:4}"
  "$CMAKE_COMMAND" --build "$1" --target consumer
  expect_solution "$1/consumer"
}

# Makes the git repository "repository" of the checkout as it is now, or skips the test if there is no checkout.
snapshot() {
  git -C "$root" ls-files --error-unmatch CMakeLists.txt || exit 77
  mkdir repository
  git -C "$root" ls-files -z --cached --others --exclude-standard |
    tar -C "$root" --null --ignore-failed-read --files-from - -c | tar -C repository -x
  git -C repository init --quiet --initial-branch=main
  git -C repository add --all
  git -C repository -c user.name=test -c user.email=test -c commit.gpgSign=false commit --quiet --message Snapshot
}

# borrow_from BUILD_DIR sets the options of a build that takes that one's objects instead of compiling them again.
borrow_from() {
  export BASALT_BORROW_FROM=$1 CMAKE_C_COMPILER_LAUNCHER=$here/borrow.sh CMAKE_CXX_COMPILER_LAUNCHER=$here/borrow.sh
  # The objects need the libraries that they were compiled for.
  PKG_CONFIG_PATH=$(sed -n 's|^STARPU_LIBDIR:INTERNAL=\(.*\)|\1/pkgconfig|p' "$1/CMakeCache.txt")
  export PKG_CONFIG_PATH
  mapfile -t borrowing < <(sed -En 's/^(BASALT_CBLAS|fmt_DIR):/-D&/p' "$1/CMakeCache.txt")
  borrowing+=(-DBASALT_CUDA=OFF -DBASALT_OFFLOAD=OFF -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON)
}
