#!/bin/sh
# The seven-element study of Vazquez et al. (docs/guide/phases.md), on mc_ni at 1073.15 K: makes mc_ni-7.h5
# in the working folder, and scores it. It can be stopped and run again. For more ranks:
# INGOT='mpirun -n 2 build/ingot'.
set -eu
ingot() { ${INGOT:-command ingot} "$@"; }
label() { ingot calphad --tdb mc_ni --temperature 1073.15 --resume "$@" >/dev/null; }
elements=Al,Co,Cr,Fe,Mn,Nb,Ni

label --grid $elements --orders 1-7 -o grid.h5
label --grid $elements --orders 1-2 --step 1 -o edges.h5
label --random $elements --orders 2-7 --count 150000 --seed 1 -o scattered.h5
label --random $elements --orders 3-7 --count 50000 --seed 2 -o off-grid.h5
label --random $elements --count 40000 --seed 4 -o septenary.h5
set -- --data grid.h5 --extra edges.h5 --extra scattered.h5 --extra septenary.h5 \
  --tie-lines off --resume

# Sigma and the liquid are rare, and have the largest errors. A pilot model finds more of them.
ingot train phases "$@" --epochs 8 -o pilot.h5 >/dev/null
ingot phases --model pilot.h5 --random $elements --orders 3-7 --count 600000 --seed 3 --resume \
  -o candidates.h5 >/dev/null
for phase in sigma liquid; do
  ingot export candidates.h5 --where "$phase>0" --where "$phase<1" | cut -d, -f1 >$phase.csv
  label --table $phase.csv -o $phase.h5
done

# Observed phases are outside data. mpea-02b lacks Nb, so two of its rows have no result.
observed=${INGOT_DATA:-}/phases_experimental.csv
if [ -f "$observed" ]; then
  awk -F, 'NR == 1 || $5 == 1 && $4 ~ /annealed|wrought/' "$observed" >observed.csv
  label --table observed.csv -o mc_ni.h5
  ingot calphad --tdb mpea-02b --temperature 1073.15 --table observed.csv --resume -o mpea-02b.h5 \
    >/dev/null || [ $? = 1 ]
  set -- "$@" --experiments observed.csv --beside mc_ni.h5 --beside mpea-02b.h5
fi

ingot train phases "$@" --extra sigma.h5 --extra liquid.h5 --test off-grid.h5 \
  --domain Al=0-50,Nb=0-30 --source 'mc_ni 2.034 (E. Povoden-Karadeniz, TU Wien; ODbL 1.0)' \
  -o mc_ni-7.h5 --plot mc_ni-7.png
