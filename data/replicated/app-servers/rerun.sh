#!/usr/bin/env bash
# What does Rails add to Rack, which server is fastest, and do wrk and ApacheBench agree?
# As published: servers at their defaults, one client, and a new connection for each request.
. "$(dirname "$0")/../common.sh"

for program in thin unicorn; do
  command -v $program >/dev/null || fail "$program is not on PATH; see README.md"
done

sides=()
for app in rack rails; do
  for server in puma thin unicorn webrick; do
    sides+=("${app}_$server=$app $server")
  done
done

measure servers "${sides[@]}" --pattern '{app}_{server}' --metric throughput \
  --start 'apps/serve {}' --ready "127.0.0.1:$PORT" \
  --warmup "ab -q -n 200 $url/static" \
  --measure "$wrk -c1 -d2s $closing $url/static"

measure tools --pattern '{tool}' --metric throughput \
  wrk="$wrk -c1 -d2s $closing" \
  ab='ab -q -c 1 -t 2' \
  --start 'apps/serve rails puma' --ready "127.0.0.1:$PORT" \
  --warmup "ab -q -n 200 $url/static" \
  --measure "{} $url/static"
