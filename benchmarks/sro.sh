#!/usr/bin/env bash
# Whole `ingot sro` commands for bcc NbMoTaW: reference seconds, memory, and two ranks against one.
# Needs GNU time and two quiet cores.
set -euo pipefail
build=$(realpath "$(dirname "$0")/../build")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
factor=$("$build/benchmarks/bench_peak")

# measure RANKS ARGUMENTS...: prints wall, user and system seconds, and kilobytes.
measure() {
  /usr/bin/time -f '%e %U %S %M' -o figures mpirun -n "$1" "$build/ingot" sro NbMoTaW --lattice bcc \
    --csv "${@:2}" >table 2>log || { cat log >&2 && return 1; }
  cat figures
}
calculate() { awk "BEGIN { printf \"%.3g\", $1 }"; }
spinodal() { awk -F, 'NR == 1 { while ($(++i) != "spinodal_k"); } NR == 2 { print $i }' table; }

report() {
  read -r one user system memory < <(measure 1 "$@")
  read -r two _ < <(measure 2 "$@")
  echo "sro $*: $(calculate "($user + $system) * $factor") reference seconds," \
    "$(calculate "$memory / 1000") MB, $(calculate "$one / $two") times as fast on two ranks;" \
    "spinodal $(calculate "$(spinodal)") K."
}

report
report --monte-carlo
report --kmesh 48
