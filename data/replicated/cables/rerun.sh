#!/usr/bin/env bash
# What does MALLOC_ARENA_MAX=2 do to Action Cable's round trips and memory as clients grow?
. "$(dirname "$0")/../common.sh"

measure "" \
  glibc='' \
  arena2='MALLOC_ARENA_MAX=2' \
  --pattern '{allocator}' --each clients --metric rtt.p50 --metric step_memory \
  --start "env {} puma -e none -t 16:16 -b tcp://127.0.0.1:$PORT cables/cable.ru" \
  --ready "127.0.0.1:$PORT" \
  --measure "ruby cables/client.rb $PORT"
