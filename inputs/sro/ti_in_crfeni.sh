#!/bin/sh
# Short-range order as Ti enters fcc CrFeNi (docs/guide/sro.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} sro --path CrFeNi,Ti --to 12 --step 6 --lattice fcc \
  -o order_ti_in_crfeni.h5 --plot order_ti_in_crfeni.png --resume "$@"
