#!/bin/sh
# The cheapest alloys that can be homogenised over 200 K, never form sigma and freeze within 60 K
# (docs/guide/window.md).
# INGOT is the command, such as "mpirun -n 2 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} design --elements Al,Cr,Cu,Fe,Mn,Ni --minimize cost_usd_kg \
  --require 'single_range_k>200,max_sigma<0.001,freezing_range_k<60' "$@"
