#!/usr/bin/env bash
# Usage: simulation.sh BASALT_SIMULATE
set -euo pipefail
simulate=$1
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cat >"$folder/model.json" <<'MODEL'
{"format": 1,
 "machine": {"cpu_workers": 1, "gpus": 1, "gpu_memory": 80e9, "host_link": 50e9, "gpu_link": 400e9},
 "tasks": [["gemm", "d", "cuda", [[512, 512], [512, 1024], [512, 1024]], 536870912, 0.0025]]}
MODEL

# expect LEAST MOST ARGUMENT...: the predicted milliseconds.
expect() {
  TMPDIR=$folder "$simulate" --model "$folder/model.json" "${@:3}" | tee /dev/stderr |
    awk -F, -v least="$1" -v most="$2" 'END { exit !(least <= $3 && $3 <= most) }'
}

# Default tiles make 256 of these products, which four GPUs can share.
expect 640 645 symm -n 4096
expect 160 200 symm -n 4096 --gpus 4
[[ $(ls "$folder") == model.json ]]
