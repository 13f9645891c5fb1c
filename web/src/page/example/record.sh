#!/bin/sh
# Records example.perf.gz again. The browser tests count its samples themselves, but the saved
# page in tests/browser/fixtures must stay as it is.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Linked statically, so that libc's frames have names without its debug package.
cc -O1 -g -static -Wl,--eh-frame-hdr -pthread -o indexer "$here/indexer.c"
perf record --call-graph dwarf,4096 --sample-cpu --mmap-pages 16M \
    -e cpu-clock/period=1001001/ -e page-faults/period=64/ ./indexer
perf script -F comm,pid,tid,cpu,time,period,event,ip,sym,dso |
    sed -e "s|$work|/opt/example|" -e 's|/period=[0-9]*/||' | gzip -9n >"$here/example.perf.gz"
