#!/usr/bin/env bash
# Every command of the guide's worked jobs, as it is printed.
# shellcheck source=tests/system/common.sh
source "$(dirname "$0")/common.sh"

cp "$source_folder/inputs/melts.csv" "$source_folder/jobscripts/campaign.sbatch" .
code_blocks yaml guide/jobs/cluster.md >validate.yaml

# test_slurm.sh submits this script to a real SLURM. Here it runs as one task, at once.
sbatch() { SLURM_JOB_ID=1 SLURM_MPI_TYPE=none bash "${@:2}"; }
srun() { env -u SLURM_JOB_ID -u SLURM_MPI_TYPE "$@"; }
export -f sbatch srun

for job in fcc refractory laboratory cluster; do
  bash -ex <(code_blocks sh guide/jobs/$job.md)
done
for file in steps.png front.png sheet.xlsx validate.html; do [[ -s $file ]]; done
[[ $(ingot export cheap.h5 --where 'calphad.fcc>0.999' | wc -l) == 5 ]]
[[ $(ingot export next.h5 | wc -l) == 5 ]]
grep -q 'href="./cells/"' validate.html
