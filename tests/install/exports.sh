#!/usr/bin/env bash
# Checks that libraries export only what the public headers name, and what they import from each other.
# Usage: exports.sh LIBRARY...
set -euo pipefail
headers=$(dirname "$(realpath "$0")")/../../include/basalt

symbols=$(nm --dynamic --defined-only --demangle --format=just-symbols "$@")
# Drops arguments, template arguments and what comes before the name. The C functions' names come from macros.
names=$(sed -E ':again; s/<[^<>]*>//; t again; s/[([].*//; s/.* //' <<<"$symbols" | grep -vE '^(basalt_[a-z_0-9]+|.*:|)$')
foreign=$(grep -v '^basalt::' <<<"$names" || true)
imports=$(nm --dynamic --undefined-only --demangle --format=just-symbols "$@" | grep basalt::)
# The tile library is not always built.
known=$(grep -rhoE '\w+' "$headers" - <<<"$imports SerialBlasPool c_api report_exception")
unknown=$(comm -23 <(grep -oE '\w+' <<<"$names" | sort -u) <(sort -u <<<"$known"))
if [[ -n $foreign$unknown ]]; then
  echo "Exported, but not public: $foreign $unknown"
  exit 1
fi
