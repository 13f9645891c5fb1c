# shellcheck shell=bash
# What the fuzzing scripts share. They run from the top of the repository, through make, which sets
# FUZZ_TARGETS, FUZZ_ENGINES and FUZZ_JOBS.
set -euo pipefail
shopt -s nullglob
export LC_ALL=C

read -ra targets <<<"${FUZZ_TARGETS:?}"
export MAX_INPUT_BYTES=4096

# Runs `COMMAND... LINE` for each line of standard input, FUZZ_JOBS at a time, and starts no more
# after one fails.
in_parallel() {
    local line running=0 status=0
    while read -r line; do
        if ((running >= ${FUZZ_JOBS:?})); then
            running=$((running - 1))
            wait -n || { status=1 && break; }
        fi
        # shellcheck disable=SC2086 # each word of the line is an argument
        "$@" $line </dev/null &
        running=$((running + 1))
    done
    for (( ; running > 0; running--)); do wait -n || status=1; done
    return $status
}

for_each_target() {
    in_parallel "$@" < <(printf '%s\n' "${targets[@]}")
}
