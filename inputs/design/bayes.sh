#!/bin/sh
# Bayesian optimisation to pure FCC, pure BCC and half of each, as Vazquez et al. ran it: 20 starts
# and 500 iterations (docs/guide/design.md). Writes bayes_fcc.h5, bayes_bcc.h5 and bayes_half.h5.
# INGOT is the command, such as "mpirun -n 2 build/ingot". Arguments are passed on to it.
set -eu

for case in fcc:fcc=1 bcc:bcc=1 half:fcc=0.5,bcc=0.5; do
  ${INGOT:-ingot} design --elements Al,Co,Cr,Fe,Mn,Nb,Ni --method bayes --target "${case#*:}" \
    --distance 20 --keep 3 -o "bayes_${case%%:*}.h5" "$@"
done
