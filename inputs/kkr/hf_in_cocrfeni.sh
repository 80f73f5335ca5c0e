#!/bin/sh
# Hf in CoCrFeNi: bcc against fcc (docs/guide/kkr.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} kkr --path CoCrFeNi,Hf --to 12 --step 4 --lattice fcc,bcc --formation \
  -o hf_in_cocrfeni.h5 --plot hf_in_cocrfeni.png --resume "$@"
