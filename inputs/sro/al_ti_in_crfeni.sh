#!/bin/sh
# Short-range order of Al with Ti in CrFeNi (docs/guide/sro.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} sro Al0.3Ti0.3CrFeNi --lattice fcc,bcc \
  -o order_al_ti_in_crfeni.h5 --plot order_al_ti_in_crfeni.png --resume "$@"
