#!/bin/sh
# The tests of Vazquez et al. (docs/guide/phases.md), in the folder in which train_phases.sh has run.
set -eu
run() {
  printf '\n== %s\n' "$*"
  ${INGOT:-ingot} train phases --data grid.h5 --tie-lines off --force -o trial.h5 "$@"
}

run --epochs 6 --folds 10 --test off-grid.h5
run --epochs 6 --split medoids
run --epochs 150 --up-to-order 3
run --epochs 25 --up-to-order 4
run --epochs 10 --up-to-order 5
for element in Al Co Cr Fe Mn Nb Ni; do
  run --recipe paper --epochs 40 --leave-out $element
done
run --recipe paper --epochs "${PAPER_EPOCHS:-2000}" --test off-grid.h5
