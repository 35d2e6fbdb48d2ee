#!/usr/bin/env bash
# A CMake launcher that puts another compiler in place of the project's, of which CMake allows only one.
# Usage: use-compiler.sh COMPILER [FLAG...] -- PROJECT_COMPILER [ARGUMENT...]
replacement=()
while [[ $1 != -- ]]; do
  replacement+=("$1")
  shift
done
exec "${replacement[@]}" "${@:3}"
