#!/bin/sh
# Short-range order as Hf enters fcc CoCrFeNi (docs/guide/sro.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} sro --path CoCrFeNi,Hf --to 8 --step 4 --lattice fcc \
  -o order_hf_in_cocrfeni.h5 --plot order_hf_in_cocrfeni.png --resume "$@"
