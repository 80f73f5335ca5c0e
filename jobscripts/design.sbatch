#!/usr/bin/env bash
# A search; the arguments are those of `ingot design`:
#   sbatch -A ACCOUNT -p PARTITION jobscripts/design.sbatch --elements Co,Cr,Fe,Ni --maximize hv -o d.h5
#SBATCH --job-name=ingot-design
#SBATCH --ntasks=2
#SBATCH --time=02:00:00
#SBATCH --signal=USR1@180
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

# From here to the end of run_resumable all of ingot's job scripts are alike. SLURM runs a copy of a
# script from another folder, so each stands alone. They read these (docs/guide/clusters.md):
#   INGOT               the program; by default `ingot` on PATH, or else this checkout's build
#   INGOT_MAX_RESTARTS  how often a job may requeue itself; 10 by default
#   SLURM_MPI_TYPE      srun's MPI plug-in; by default the one that suits ingot's MPI and the site

# One task of an array has the whole array's id.
job=${SLURM_ARRAY_JOB_ID:-$SLURM_JOB_ID}${SLURM_ARRAY_TASK_ID:+_$SLURM_ARRAY_TASK_ID}
ingot=${INGOT:-$(command -v ingot || true)}
if [[ -z $ingot ]]; then
  submitted=$(squeue -h -j "$job" -o %o)
  ingot=${submitted%%/jobscripts/*}/build/ingot
  [[ -x $ingot ]] || { echo "ingot is not on PATH; set INGOT to the program." >&2 && exit 2; }
fi
if [[ -z ${SLURM_MPI_TYPE:-} ]]; then
  if [[ $("$ingot" --version) == *"Open MPI"* && $(srun --mpi=list 2>&1) == *pmix* ]]; then
    export SLURM_MPI_TYPE=pmix
  elif [[ $(scontrol show config) =~ MpiDefault\ +=\ (none|\(null\)) ]]; then
    export SLURM_MPI_TYPE=pmi2
  fi
fi

# run_resumable ARGUMENT...: runs ingot on all tasks and returns its status. If the signal before
# the time limit stopped it, the job is requeued and this does not return.
run_resumable() {
  local status=0 restarts=${SLURM_RESTART_COUNT:-0}
  srun "$ingot" "$@" --resume || status=$?
  # The second case is a signal that came while the tasks were still starting.
  ((status == 75 || status == 128 + $(kill -l USR1))) || return "$status"
  if ((restarts < ${INGOT_MAX_RESTARTS:-10})); then
    scontrol requeue "$job"
  else
    echo "Unfinished after $restarts restarts; submit the job again to continue." >&2
  fi
  exit 75
}

run_resumable design "$@"
