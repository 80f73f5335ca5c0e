#!/usr/bin/env bash
# Every benchmark in turn, after `./bootstrap test`. The `figures` target runs this.
set -euo pipefail
scripts=$(realpath "$(dirname "$0")")
mpirun=${1:-mpirun}
cd "$scripts/../build/benchmarks"

run() { echo "== $*" && "$@"; }
for name in spaces storage plot hardness strength phases microstructure calphad calphad_paths; do run "./bench_$name"; done
run ./bench_indent multi-task
for name in scheduler group kkr; do run "$mpirun" -n 2 "./bench_$name"; done
for name in commands runs kkr calphad phases design; do run "$scripts/$name.sh"; done
run "$scripts/phases.sh" train
run "$scripts/sro.sh"
