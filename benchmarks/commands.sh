#!/usr/bin/env bash
# Whole commands from start to exit, on one rank: for one alloy, and for many into a result file.
# Needs GNU time.
set -euo pipefail
build=$(realpath "$(dirname "$0")/../build")
work=$(mktemp -d "$build/benchmark-XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
factor=$("$build/benchmarks/bench_peak")

# The reference seconds of `ingot ARGUMENT...`, as the median of three.
measure() {
  for _ in 1 2 3; do
    /usr/bin/time -f '%U %S' -o figures "$build/ingot" "$@" >/dev/null 2>log || { cat log >&2 && return 1; }
    awk "{ printf \"%.2f\n\", (\$1 + \$2) * $factor }" figures
  done | sort -n | sed -n 2p
}

# row METHOD ALLOY COUNT ELEMENTS
row() {
  local one many
  one=$(measure "$1" "$2")
  many=$(measure "$1" --random "$4" --count "$3" -o many.h5 --force)
  printf '%-15s %5s s for %-11s %5s s for %7d random alloys of %s\n' "$1" "$one" "$2" "$many" "$3" "$4"
}

metals=Al,Co,Cr,Fe,Ni
for method in hardness strength microstructure phases; do
  row $method AlCoCrFeNi 1000000 $metals
done
row calphad AlCoCrFeNi 10000 $metals
row window AlCoCrFeNi 100 $metals
row solidify AlCoCrFeNi 100 $metals
row indent ReB2 10000 W,Ta,B
