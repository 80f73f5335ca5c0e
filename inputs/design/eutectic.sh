#!/bin/sh
# Eutectic high-entropy alloys: as much as possible freezes as two solids at once, and both fcc and
# ordered bcc are there between 1000 and 1200 °C (docs/guide/solidify.md).
# INGOT is the command, such as "mpirun -n 2 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} design --elements Al,Co,Cr,Fe,Ni --bounds 5-45 --maximize eutectic \
  --between 1000C:1200C --require 'freezing_range_k<40,max_fcc>0.3,max_b2>0.2' "$@"
