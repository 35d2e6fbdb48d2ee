#!/usr/bin/env bash
# Runs basalt-bench, the first argument, as a user would. The second is OFF if it has no tile library.
set -euo pipefail
program=$1
has_tiles=$2
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
# Threads that spin would hold up a machine that runs other tests too.
export OMP_WAIT_POLICY=passive

header=routine,prec,m,n,k,kl,ku,nrhs,batch
number='[0-9][0-9.e+-]*'
timings="$number,$number,(openblas|lapack|memcpy),$number"

fail() {
  echo "line ${BASH_LINENO[1]}: $1"
  tail -n +1 out err
  exit 1
}

# bench STATUS [OPTION...]
bench() {
  local status=0
  "$program" --cases cases.csv --runs 1 --threads 2 "${@:2}" >out 2>err || status=$?
  ((status == $1)) || fail "the exit status is $status, not $1"
}

expect() { grep -Eq -- "$2" "$1" || fail "$1 lacks $2"; }

printf '%s\n' $header gbsv,d,200,200,0,2,3,2,50 gbtrf,s,90,140,0,4,1,0,9 gbtrf,c,140,90,0,1,4,0,9 \
  gbtrs,z,64,64,0,2,5,3,7 gbsv,s,600,600,0,0,7,1,1 >cases.csv
bench 0 --op C
expect out "^$header,us,error,peer,peer_us$"
while read -r row; do expect out "^$row,$timings$"; done < <(tail -n +2 cases.csv)
expect err "geometric mean ${number}x of 5 cases"

printf '\xEF\xBB\xBFbatch, "routine",prec,m,n,k,kl,ku,nrhs,note\r\n\r\n 40 ,gbsv,d,80,80,0,1,2,1,"a,b"' >cases.csv
bench 0 --variants
expect out ",peer_us,variant,default$"
expect out "^gbsv,d,80,80,0,1,2,1,40,$timings,[^,]+,1$"
expect out "^gbsv,d,80,80,0,1,2,1,40,$timings,[^,]+,0$"
bench 0 --kernel split
expect <(wc -l <out) "^2$"
expect out ",split,[01]$"
bench 1 --kernel absent
expect err "nothing was timed"

# shellcheck disable=SC2054
rows=(gemm,d,5,6,7 gemm_ct,z,5,6,7 gemv_n,s,9,4,0 gemv_c,c,9,4,0 ger,z,3,5,1 gerc,c,3,5,1 symm_ru,c,4,7,0
  hemm,z,4,7,0 syrk_ut,d,6,6,3 herk_lc,z,6,6,3 trmm_rucu,c,5,8,0 trsm_lutn,s,5,8,0 copy,d,9,2,0
  transpose_conj,c,3,8,0 transpose_in_place,z,7,7,0)
{ echo $header && printf '%s,0,0,0,11\n' "${rows[@]}"; } >cases.csv
bench 0
for row in "${rows[@]}"; do expect out "^$row,0,0,0,11,$timings$"; done

# shellcheck disable=SC2054
rows=(getrf,s,9,6,0 getrf,z,6,9,0 getrs_c,c,7,7,0 gesv,d,7,7,0 getri,z,7,7,0 inverse,s,7,7,0 potrf_u,c,7,7,0
  potrs,z,7,7,0 posv_u,d,7,7,0 geqrf,c,9,6,0 geqrf,d,6,9,0 gelqf,z,6,9,0 gelqf,s,9,6,0 unmqr_rc,z,5,8,3
  unmqr_lc,d,8,5,6 unmlq,c,5,8,4 ungqr,z,9,6,4 unglq,c,6,9,6 gels,z,9,6,0 gels_c,c,9,6,0 gels,s,6,9,0 gels_c,z,6,9,0)
{ echo $header && printf '%s,0,0,2,11\n' "${rows[@]}"; } >cases.csv
bench 0
for row in "${rows[@]}"; do expect out "^$row,0,0,2,11,$timings$"; done

printf '%s\n' $header potrf_x,d,4,4,0,0,0,0,1 getrf_n,d,4,4,0,0,0,0,1 unmqr,d,4,9,5,0,0,0,1 >cases.csv
bench 1
expect err "^cases.csv:2: skipped: the letter 'x' must be one of 'lu'"
expect err "^cases.csv:3: skipped: no routine 'getrf_n'"
expect err "^cases.csv:4: skipped: k must be"

printf '%s\n' $header gemm_nx,d,4,4,4,0,0,0,1 gemm_n,d,4,4,4,0,0,0,1 syrk,d,4,5,4,0,0,0,1 >cases.csv
bench 1
expect err "^cases.csv:2: skipped: the letter 'x' must be one of 'ntc'"
expect err "^cases.csv:3: skipped: no routine 'gemm_n'"
expect err "^cases.csv:4: skipped: m must equal n"

if [[ $has_tiles != OFF ]]; then
  printf '%s\n' $header {gemm,symm,potrf,getrf,geqrf,gelqf,unmqr,unmlq}_host,c,90,90,90,0,0,0,1 >cases.csv
  bench 0 --tile 32
  expect out "^unmlq_host,c,90,90,90,0,0,0,1,$timings$"
fi

printf '%s\n' $header absent,d,4,4,4,0,0,0,1 gbsv,d,8,9,0,1,1,1,1 gbsv,z,900000,900000,0,900,900,1,9000000 \
  gbsv,d,80,80,0,1,1,1,9 >cases.csv
bench 1
expect err "^cases.csv:2: skipped: no routine 'absent'"
expect err "^cases.csv:3: skipped: m must equal n"
expect err "^cases.csv:4: skipped: the case needs $number GB"
expect out "^gbsv,d,80,80,0,1,1,1,9,$timings$"

printf '%s\n' $header "" gbsv,d,8,8x,0,1,1,1,1 >cases.csv
bench 1
expect err "cases.csv:3: n is '8x'"
printf '%s\n' $header gbsv,d,8,8 >cases.csv
bench 1
expect err "cases.csv:2: the row has 4 fields"
printf '%s\n' routine,prec >cases.csv
bench 1
expect err "cases.csv:1: the header must name the column 'm'"
rm cases.csv
bench 1
expect err "cases.csv: No such file"
