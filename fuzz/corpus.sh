#!/bin/bash
# Usage: corpus.sh unpack|sample|seed|minimise|pack WORK
# Moves inputs between corpus/fuzz, which is committed, and WORK/corpus/TARGET.
# shellcheck source=fuzz/common.sh
source fuzz/common.sh
work=$2

unpack() {
    local folder=$work/corpus/$1
    mkdir -p "$folder"
    if [ -e "corpus/fuzz/$1.tar.xz" ]; then tar -xf "corpus/fuzz/$1.tar.xz" -C "$folder"; fi
}

# A few inputs, so that the engines start at once. Files are named by their hash.
sample() {
    unpack "$1"
    find "$work/corpus/$1" -type f ! -name '[01]*' -delete
}

# Adds the regressions and the start of every case, so that a new line variant is fuzzed at once.
seed() {
    local folder=$work/corpus/$1 input
    unpack "$1"
    for input in corpus/fuzz/"$1"/*; do cp "$input" "$folder"; done
    for input in corpus/*/*/input.txt*; do
        head -c "$MAX_INPUT_BYTES" <(gzip -cdf "$input") >"$folder/${input//\//-}"
    done
}

# Keeps the smallest inputs that between them reach every edge.
minimise() {
    local folder=$work/corpus/$1
    rm -rf "$folder.new"
    mkdir "$folder.new"
    "build/asan/fuzz_$1" -merge=1 -use_counters=0 "$folder.new" "$folder" 2>"$work/logs/merge-$1"
    rm -r "$folder"
    mv "$folder.new" "$folder"
}

pack() {
    tar -c --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner --mode=a=rX,u+w \
        -C "$work/corpus/$1" . | xz -9 >"corpus/fuzz/$1.tar.xz"
}

for_each_target "$1"
