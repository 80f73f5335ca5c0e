#!/usr/bin/env bash
# The process itself: threads, memory and standard output.
# shellcheck source=tests/system/common.sh
source "$(dirname "$0")/common.sh"
require strace

echo "BLAS starts no threads, whatever the environment asks for."
OPENBLAS_NUM_THREADS=64 OMP_NUM_THREADS=64 strace -o calls -e trace=clone,clone3 ingot --version >/dev/null
[[ $(<calls) != *clone* ]]

echo "No library is loaded from the current folder."
mkdir stray
for name in $(ldd "$build/ingot" | awk '$2 == "=>" { print $1 }'); do echo text >"stray/$name"; done
(cd stray && ingot --version >/dev/null)

echo "At any limit on memory a run ends, and it succeeds or says why not."
outcomes=""
for megabytes in 250 300 350 400 450 500 600 1500; do
  status=0
  (ulimit -v $((megabytes * 1000)) && exec timeout -s KILL 60 env -u OPENBLAS_NUM_THREADS ingot indent ReB2) >table 2>said || status=$?
  echo "$megabytes MB: status $status, $(head -n 1 said)"
  ((status < 128))
  if ((status == 0)); then grep -q ReB2 table; else [[ -s said ]]; fi
  outcomes+=$(cat said)
done
((status == 0))
[[ $outcomes == *"out of memory"* ]]

echo "CSV comes after every message."
# csv_is_last ARGUMENT...: ingot's lines of CSV end in a carriage return, and its messages do not.
csv_is_last() {
  ingot "$@" --csv >both 2>&1 || true
  [[ $(awk '{ print /\r$/ ? "csv" : "message" }' both | uniq | xargs) == "message csv" ]] || { cat both && false; }
}
echo 'stages: [{evaluate: describe, path: [Co, Ni], step: 50}]' >c.yaml
csv_is_last hardness CoNi Xx --part 1/1 -o part.h5
csv_is_last merge part.h5
csv_is_last design --elements Co,Ni --maximize hv --method random --count 20
csv_is_last run c.yaml
csv_is_last supercell CoNi --lattice fcc --atoms 32 --a 3.5
ingot hardness --random Co,Cr,Ni --count 50 -o scan.h5 >/dev/null
csv_is_last analyze pearson scan.h5
if ingot --manual >/dev/full 2>/dev/null; then false; fi

[[ $(ingot --version) == *"Open MPI"* ]] || exit 0
echo "Ranks on one node use shared memory, whatever a site's file excludes, unless they are told otherwise."
echo 'btl = self' >site.conf
chosen() {
  env -u OMPI_MCA_pml -u OMPI_MCA_btl OMPI_MCA_mca_base_param_files=site.conf \
    mpirun --mca btl_base_verbose 10 "$@" -n 2 ingot describe CoNi 2>&1
}
chosen >said
grep -Eq 'component (vader|sm)' said
[[ $(chosen --mca btl self,tcp) == *tcp* ]]

echo "A full device, or a full disk, behind mpirun is an error."
if mpirun -n 2 ingot hardness CoCrFeNi --csv >/dev/full 2>said; then false; fi
grep 'no space is left' said
if unshare --mount true 2>/dev/null; then
  mkdir small
  if unshare --mount bash -ec 'mount -t tmpfs -o size=64k none small
    mpirun -n 2 ingot hardness CoCrFeNi --csv >small/fits.csv
    touch fitted
    mpirun -n 2 ingot hardness --ternary Al,Ti,Ni --csv >small/cut.csv' 2>said; then false; fi
  [[ -e fitted ]]
  grep 'no space is left' said
fi
