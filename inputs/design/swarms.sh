#!/bin/sh
# The swarm study of Vazquez et al.: 100 swarms of 30, 20 iterations, five finds from each, for FCC
# alone and with entropy (docs/guide/design.md). Add --tdb mc_ni to have the finds confirmed.
# INGOT is the command, such as "mpirun -n 2 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} design --elements Al,Co,Cr,Fe,Mn,Nb,Ni --method pso --maximize fcc \
  -o swarms_fcc.h5 "$@"
${INGOT:-ingot} design --elements Al,Co,Cr,Fe,Mn,Nb,Ni --method pso --maximize fcc,entropy \
  --weights entropy=0.1 -o swarms_entropy.h5 "$@"
