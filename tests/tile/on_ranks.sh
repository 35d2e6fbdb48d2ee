#!/usr/bin/env bash
# Usage: on_ranks.sh COUNT PROGRAM [ARGUMENT...]
# Runs so many ranks of Open MPI on this machine, however few cores it has, over shared memory alone.
export STARPU_NCPU=${STARPU_NCPU:-1} STARPU_WORKERS_NOBIND=1 OPENBLAS_NUM_THREADS=1
# Open MPI leaks.
export ASAN_OPTIONS=detect_leaks=0
exec mpirun --allow-run-as-root --oversubscribe --bind-to none --mca mpi_yield_when_idle 1 --mca pml ob1 \
  --mca btl self,vader --mca oob_tcp_if_include lo --mca plm isolated -np "$@"
