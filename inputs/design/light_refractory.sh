#!/bin/sh
# Light bcc refractory alloys that are strong at 1,000 C, not brittle when cold, and affordable
# (docs/guide/strength.md). INGOT is the command, such as "mpirun -n 2 build/ingot". Arguments are passed
# on to it.
set -eu

${INGOT:-ingot} design --elements Al,Cr,Hf,Mo,Nb,Ta,Ti,V,W,Zr --orders 4-6 --bounds 5-35 \
  --temperature 1000C --maximize yield_mpa --minimize density \
  --require 'bcc>0.95,p_ductile_room>0.5,density<9,cost_usd_kg<120' --keep 20 "$@"
