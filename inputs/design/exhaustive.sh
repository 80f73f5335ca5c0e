#!/bin/sh
# 500,000 random septenaries, filtered at FCC over 0.97, as by Vazquez et al. (docs/guide/design.md).
# INGOT is the command, such as "mpirun -n 2 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} design --elements Al,Co,Cr,Fe,Mn,Nb,Ni --method random --count 500000 \
  --require 'fcc>0.97' --distance 0 -o exhaustive.h5 "$@"
