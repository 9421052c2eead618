#!/usr/bin/env bash
# How much faster has Ruby become since 2.4, on a Rack app and on a CPU benchmark?
. "$(dirname "$0")/../common.sh"

versions="2.4 2.5 2.6 2.7 3.1 3.3 3.4 4.0"
use_rubies "$versions" "rack webrick"

servers=() benchmarks=()
add_side() {
  servers+=("$1=$2")
  benchmarks+=("$1=env $2 ruby-versions/frames.rb")
}
for version in $versions; do
  add_side "${version}_off" "apps/with-ruby $version"
done
add_side 4.0_yjit "RUBYOPT=--yjit apps/with-ruby 4.0"

measure rack "${servers[@]}" --pattern '{ruby}_{jit}' --metric throughput \
  --start "env {} apps/webrick.rb apps/rack.ru $PORT" --ready "127.0.0.1:$PORT" \
  --warmup "ab -q -k -n 500 $url/static" \
  --measure "$wrk -c4 -d1s $url/static"

rounds=${ROUNDS:-30} # OptCarrot's own number.
measure cpu "${benchmarks[@]}" --pattern '{ruby}_{jit}'
