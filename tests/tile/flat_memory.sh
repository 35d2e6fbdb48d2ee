#!/usr/bin/env bash
# A thousand evaluations of the Gaussian-process example, some of them indefinite, must not grow its memory.
set -euo pipefail
output=$("$1" 300 1000)
echo "$output"
[[ $output =~ \([1-9][0-9]*\ indefinite\) ]]
[[ $output =~ ([0-9]+)\ MB\ after\ a\ tenth,\ ([0-9]+)\ MB ]]
((BASH_REMATCH[2] <= BASH_REMATCH[1] + 2))
