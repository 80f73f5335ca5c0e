#!/bin/sh
# Short-range order as Al enters bcc TiZrHf (docs/guide/sro.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} sro --path TiZrHf,Al --to 16 --step 8 --lattice bcc \
  -o order_al_in_tizrhf.h5 --plot order_al_in_tizrhf.png --resume "$@"
