#!/usr/bin/env bash
# Usage: jobs.sh RANK_TESTS BASALT
# What can only be seen from outside an MPI job: how it ends, and what it prints.
set -euo pipefail
export GTEST_COLOR=no
tests=$1 basalt=$2
on_ranks=$(dirname "$(realpath "$0")")/on_ranks.sh
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

# expect ok|fails COUNT PATTERN ARGUMENT...: the job ends so, and prints COUNT lines that match.
expect() {
  local status=0 outcome=fails
  timeout 120 "$on_ranks" "${@:4}" >output 2>&1 || status=$?
  if ((status == 0)); then outcome=ok; fi
  if ((status == 124)); then outcome=hangs; fi
  if [[ $outcome != "$1" || ! $(grep -cE "$3" output) =~ ^$2$ ]]; then
    cat output
    echo "${*:4} $outcome, but should have $2 lines with $3"
    exit 1
  fi
}

BASALT_TEST_FUNNELED=1 expect ok 2 'PASSED.* 1 test' 2 "$tests" --gtest_filter='*TooLowAThreadLevel'
expect fails 1 'signal 9' 3 "$tests" --gtest_filter='*ARankDies'
expect fails '[1-2]' 'did not make the same calls' 2 "$tests" --gtest_filter='*ARankEndsItsRuntimeEarly'
expect fails '[1-3]' 'did not submit the same tasks' 3 "$tests" --gtest_filter='*ARankLeavesOutATask'
expect fails '[1-2]' 'did not submit the same tasks' 2 "$tests" --gtest_filter='*BeforeANorm'

# The determinant of this second difference is 13.
{
  echo '%%MatrixMarket matrix coordinate real general'
  echo '12 12 34'
  for i in {1..11}; do printf '%s\n' "$i $i -2" "$i $((i + 1)) 1" "$((i + 1)) $i 1"; done
  echo '12 12 -2'
} >a.mtx
expect ok 1 '^logabsdet +2\.56494935746' 4 "$basalt" solve --tiled --tile 3 a.mtx --profile --timeline timeline.json
grep -q '^rank 3 CPU' output
grep -q '"pid":3' timeline.json
expect fails 1 '^basalt: ' 2 "$basalt" solve --tiled missing.mtx
