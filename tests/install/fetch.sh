#!/usr/bin/env bash
# Builds and runs an example with Basalt from FetchContent.
# Usage: fetch.sh BUILD_DIR
# shellcheck source=tests/install/common.sh
source "$(dirname "$(realpath "$0")")/common.sh"

snapshot
borrow_from "$1"
# As a subproject, Basalt must not look for what only its programs and tests need.
consume fetched CXX "$examples/first_solve.cpp" -DBASALT_REPOSITORY="file://$work/repository" "${borrowing[@]}" \
  -DBASALT_TILE=OFF -DCMAKE_DISABLE_FIND_PACKAGE_{Boost,CLI11,GTest,LAPACK,nlohmann_json,Python}=ON
