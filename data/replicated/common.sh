# Shared by every rerun.sh, which sources it. README.md describes the settings.
set -euo pipefail

study=$(basename "$(cd "$(dirname "$0")" && pwd)")
out=$(realpath -m "${1:-$(dirname "$0")/runs}")
record=$out-record.txt
# Commands are stored with the results, so they name files relative to this folder.
cd "$(dirname "${BASH_SOURCE[0]}")"

export PORT=${PORT:-9317}
url=http://127.0.0.1:$PORT
wrk="wrk -t1 --latency -s ../../benchmarks/wrk_dump.lua"
closing="-H 'Connection: close'"
rounds=${ROUNDS:-10}
rubies_used=()
# These are treatments, so no side may inherit them.
unset LD_PRELOAD MALLOC_ARENA_MAX MALLOC_CONF RUBYOPT RUBY_YJIT_ENABLE WEB_CONCURRENCY

fail() {
  echo "$study: $*" >&2
  exit 2
}

for program in rrbstats ruby puma wrk ab; do
  command -v $program >/dev/null || fail "$program is not on PATH; see README.md"
done

# use_rubies "VERSION..." "GEM...": checks $RUBIES, and lends those Rubies the system's gems.
use_rubies() {
  read -ra rubies_used <<<"$1"
  for version in "${rubies_used[@]}"; do
    [[ ${RUBIES-} == /* && -x $RUBIES/$version/bin/ruby ]] ||
      fail "set RUBIES to the full path of a folder that holds $version/bin/ruby; see README.md"
  done
  GEM_LIBS=$(ruby -e 'puts ARGV[0].split.flat_map { Gem::Specification.find_by_name(_1).full_require_paths }.join(":")' "$2")
  export RUBIES GEM_LIBS
}

describe_setup() {
  echo "Study: $study"
  echo "Started: $(date -u +%FT%TZ)"
  echo "CPU: $(sed -n '/^model name/{s/.*: //p;q}' /proc/cpuinfo), $(nproc) cores"
  echo "Memory: $(awk '/^MemTotal/ { printf "%.1f GiB", $2 / 2^20 }' /proc/meminfo)"
  echo "System: $(. /etc/os-release && echo "$PRETTY_NAME"), $(uname -sm) $(uname -r | cut -d- -f1)"
  echo "Load average at the start: $(cut -d' ' -f1-3 /proc/loadavg)"
  echo "Runner: $(rrbstats --version)"
  echo "System Ruby: $(ruby -v)"
  for version in "${rubies_used[@]}"; do
    echo "Ruby $version: $(apps/with-ruby "$version" -v)"
  done
  echo "Debian packages:"
  dpkg-query -W -f '  ${Package} ${Version}\n' libc6 libjemalloc2 libtcmalloc-minimal4 puma thin \
    unicorn ruby-webrick ruby-rack ruby-railties ruby-actioncable wrk apache2-utils || true
}

# measure PART ARGUMENT...: one `rrbstats run`, into $out/PART. A study in one part passes "".
measure() {
  local folder=$out${1:+/$1} title="Part ${1:-$study}" started=$SECONDS resume=()
  shift
  mkdir -p "$(dirname "$folder")"
  [[ -f $record ]] || describe_setup >"$record"
  [[ ! -f $folder/manifest.json ]] || resume=(--resume)
  rrbstats run --rounds "$rounds" --timeout 60s "${resume[@]}" -o "$folder" "$@"
  {
    echo
    echo "$title${resume:+ (resumed)}: $rounds shuffled rounds, $((SECONDS - started)) s"
    printf '  %s\n' "$@"
  } >>"$record"
}
