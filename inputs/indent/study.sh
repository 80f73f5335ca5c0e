#!/bin/sh
# The study of hardness against load, with the five multi-task models (docs/guide/indent.md). The model
# that it writes is the built-in one.
# INGOT is the command, such as "mpirun -n 5 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} train indent --data "${INGOT_DATA:?}/hardness_load.csv" \
  --moduli "$INGOT_DATA/moduli.csv" -o indent.h5 --plot indent_study.png "$@"
