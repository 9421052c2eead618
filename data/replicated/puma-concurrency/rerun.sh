#!/usr/bin/env bash
# Which mix of Puma processes and threads is fastest, for a route that computes and one that waits?
. "$(dirname "$0")/../common.sh"

sides=()
for processes in 1 2 4; do
  for threads in 1 4 8; do
    sides+=("${processes}x$threads=-w $processes -t $threads:$threads")
  done
done

# A kept connection would stay with the process that first took it, however uneven the shares.
for route in compute wait; do
  measure $route "${sides[@]}" --pattern '{processes}x{threads}' --metric throughput \
    --start 'apps/serve rails puma --preload {}' --ready "127.0.0.1:$PORT" \
    --warmup "ab -q -n 96 -c 32 $url/static" \
    --measure "$wrk -c32 -d1s $closing $url/$route"
done
