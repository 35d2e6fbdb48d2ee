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

model=$folder/model.json

# expect LEAST MOST ARGUMENT...: the predicted milliseconds.
expect() {
  TMPDIR=$folder "$simulate" --model "$model" "${@:3}" | tee /dev/stderr |
    awk -F, -v least="$1" -v most="$2" 'END { exit !(least <= $3 && $3 <= most) }'
}

# Default tiles make 256 of these products, which four GPUs can share.
expect 640 645 symm -n 4096
expect 160 200 symm -n 4096 --gpus 4
# The H200 took 47.9 ms. Its products are so short that moving tiles counts, and still its GPUs must share them.
model=$(dirname "$0")/../../share/models/h200.json
expect 41 55 gelqf -n 8192 --cpus 1
# It took 92 ms at an order that the model lacks.
expect 78 106 gelqf -n 12288 --cpus 1
expect 1 3 symm -n 4096 --cpus 1 --gpus 4
[[ $(ls "$folder") == model.json ]]
