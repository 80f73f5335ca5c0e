#!/bin/sh
# Al in TiZrHf: hcp against bcc, and bcc with 7.45 at.% vacancies (docs/guide/kkr.md).
# INGOT is the command, such as "mpirun -n 8 build/ingot". Arguments are passed on to it.
set -eu

${INGOT:-ingot} kkr --path TiZrHf,Al --to 25 --step 5 --lattice hcp,bcc --formation \
  -o al_in_tizrhf.h5 --plot al_in_tizrhf.png --resume "$@"

${INGOT:-ingot} kkr --path '(TiZrHf)92.55Va7.45,Al92.55Va7.45' --to 25 --step 5 --lattice bcc \
  -o al_in_tizrhf_vacancies.h5 --plot al_in_tizrhf_vacancies.png --show density_g_cm3 --resume "$@"
