#!/bin/sh
# Al, and Al with Ti, in CrFeNi: bcc against fcc (docs/guide/kkr.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} kkr CrFeNi Al0.2CrFeNi Al0.4CrFeNi Al0.3Ti0.3CrFeNi Al0.4Ti0.2CrFeNi \
  --lattice fcc,bcc --formation -o al_ti_in_crfeni.h5 --plot al_ti_in_crfeni.png --resume "$@"
