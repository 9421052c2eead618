#!/usr/bin/env bash
# Does another allocator make a threaded Rails app faster or smaller?
# One Puma process with 6 threads, as each of Rails Ruby Bench's processes has.
. "$(dirname "$0")/../common.sh"

measure "" \
  glibc='' \
  arena2='MALLOC_ARENA_MAX=2' \
  jemalloc='LD_PRELOAD=libjemalloc.so.2' \
  tcmalloc='LD_PRELOAD=libtcmalloc_minimal.so.4' \
  --pattern '{allocator}' \
  --metric throughput --metric latency.p50 --metric latency.p99 --metric memory.final \
  --start 'env {} apps/serve rails puma -t 6:6' --ready "127.0.0.1:$PORT" \
  --warmup "ab -q -l -n 100 -c 6 $url/topic" \
  --measure "$wrk -c6 -d6s $url/topic"
