#!/bin/sh
# Ti in CrFeNi: bcc against fcc (docs/guide/kkr.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} kkr --path CrFeNi,Ti --to 20 --step 5 --lattice fcc,bcc --formation \
  -o ti_in_crfeni.h5 --plot ti_in_crfeni.png --resume "$@"
