#!/usr/bin/env bash
# Runs the test programs of Debian's liblapack-test and libblas-test with the front end preloaded.
# Usage: judge.sh LIBRARY batched|tiled short|full PRECISION...
set -euo pipefail
library=$(realpath "$1")
route=$2
length=$3
shift 3

programs=/usr/lib/$(uname -m)-linux-gnu
if [[ ! -x $programs/lapack/xlintstd || ! -x $programs/blas/xblat3d ]]; then exit 77; fi
work=$(mktemp --directory)
trap 'rm -rf "$work"' EXIT
cd "$work"

export BASALT_LAPACK_COUNTS=1 OPENBLAS_NUM_THREADS=1
if [[ $route == tiled ]]; then export BASALT_LAPACK_TILE_THRESHOLD=0; fi

fail() {
  head -n 60 report counts
  echo "$1"
  exit 1
}

# Of the standard input, keeps the 16 lines of settings and the paths that Basalt serves.
lapack_input() {
  local settings=(-e '17,$ {/^.\(GB\|GT\|PB\|GE\|PO\|QR\|LQ\) /!d}')
  if [[ $length == short ]]; then settings+=(-e '2s/^7/3/;4s/^7/3/;3s/.*/0 2 9/;5s/.*/0 2 9/;6s/^3/1/;7s/.*/2/;8s/^5/1/'); fi
  sed "${settings[@]}" "$programs/lapack/$1test.in"
}

# Band routines, and getri, have no tiled form.
require_calls() {
  local routine count
  for routine; do
    count='tiled [1-9]'
    if [[ $route == batched || $routine == ?@(gb|gt|pb)* || $routine == ?getri ]]; then count='batched [1-9]'; fi
    grep -q "^basalt: $routine .*$count" counts || fail "No call of $routine reached Basalt that way."
  done
}

for p; do
  q=un
  hermitian=("$p"{hemm,herk,her2k})
  if [[ $p == [sd] ]]; then q=or hermitian=(); fi

  lapack_input "$p" | LD_PRELOAD=$library "$programs/lapack/xlintst$p" >report 2>counts || fail "xlintst$p ended early."
  if grep -qE 'failed|\*\*\*' report; then fail "xlintst$p has failures."; fi
  # Routines and drivers of five paths, and routines of two.
  (($(grep -c 'passed the threshold' report) == 12)) || fail "xlintst$p left out a path."
  require_calls "$p"{gb,pb,ge,po}{trf,trs,sv} "$p"{gtsv,getri,geqrf,gelqf} "$p$q"{m,g}{qr,lq}
  echo "$p: $(awk '/tests run/ { total += $(NF - 2) } END { print total }' <(tr -d '(' <report)) tests of LAPACK passed"

  sed "1s/.*/'report'/" "$programs/blas/${p}blat3.in" >input
  if [[ $length == short ]]; then sed -i '9s/^6/2/;10s/.*/0 5/' input; fi
  rm report
  LD_PRELOAD=$library "$programs/blas/xblat3$p" <input 2>counts || fail "xblat3$p ended early."
  (($(grep -c 'PASSED THE' report) == 2 * (6 + ${#hermitian[@]}))) || fail "xblat3$p has failures."
  require_calls "$p"{gemm,symm,syrk,syr2k,trmm,trsm} "${hermitian[@]}"
  echo "$p: $(awk '/CALLS/ { total += $(NF - 1) } END { print total }' <(tr -d '(' <report)) calls of the BLAS passed"
done
