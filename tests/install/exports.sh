#!/usr/bin/env bash
# Checks that libraries export nothing that the public headers do not name.
# Usage: exports.sh LIBRARY...
set -euo pipefail
headers=$(dirname "$(realpath "$0")")/../../include/basalt

symbols=$(nm --dynamic --defined-only --demangle --format=just-symbols "$@")
# Drops arguments, template arguments and what comes before the name. The C functions' names come from macros.
names=$(sed -E ':again; s/<[^<>]*>//; t again; s/[([].*//; s/.* //' <<<"$symbols" | grep -vE '^(basalt_[a-z_0-9]+|.*:|)$')
foreign=$(grep -v '^basalt::' <<<"$names" || true)
# The last are what the main library shares with the tile library.
known=$(grep -rhoE '\w+' "$headers" && printf '%s\n' SerialBlasPool c_api report_exception)
unknown=$(comm -23 <(grep -oE '\w+' <<<"$names" | sort -u) <(sort -u <<<"$known"))
if [[ -n $foreign$unknown ]]; then
  echo "Exported, but not public: $foreign $unknown"
  exit 1
fi
