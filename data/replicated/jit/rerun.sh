#!/usr/bin/env bash
# Does JIT speed up a trivial Rails route, and how long does warm-up take?
# Puma is built for the system's Ruby only, so Ruby 4.0 runs WEBrick: compare within one Ruby.
. "$(dirname "$0")/../common.sh"

use_rubies 4.0 "rack rack-test webrick railties actionpack actionview activesupport
  concurrent-ruby i18n tzinfo zeitwerk method_source builder erubi"

off_and_on() {
  local ruby=$1
  local sides=(off='' yjit='RUBYOPT=--yjit' --pattern '{jit}')
  sides+=(--start "env {} $2" --ready "127.0.0.1:$PORT")
  measure "cold-$ruby" "${sides[@]}" --metric latency.mean --metric latency.p50 \
    --measure "ruby jit/cold_client.rb $PORT /static 2000"
  measure "warm-$ruby" "${sides[@]}" \
    --warmup "ruby jit/cold_client.rb $PORT /static 2000" \
    --measure "$wrk -c5 -d2s $url/static"
}

off_and_on 3.1 "apps/serve rails puma -t 1:1"
off_and_on 4.0 "apps/with-ruby 4.0 apps/webrick.rb apps/rails.ru $PORT"
