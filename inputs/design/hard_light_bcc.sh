#!/bin/sh
# The front of hardness against density among refractory bcc alloys (docs/guide/design.md).
# INGOT is the command, such as "mpirun -n 2 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} design --elements Al,Cr,Mo,Nb,Ti,V --bounds 5-35 --maximize hv \
  --minimize density --require 'bcc>0.97' "$@"
