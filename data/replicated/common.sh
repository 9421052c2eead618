# Shared by every rerun.sh, which sources it. README.md describes the settings.
set -euo pipefail

study=$(basename "$(cd "$(dirname "$0")" && pwd)")
out=$(realpath -m "${1:-$(dirname "$0")/runs}")
record=$out-record.txt
# The record lists the commands, so they name files relative to this folder.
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

# Servers' and warm-ups' logs are kept only if a run failed. They can name this machine's paths.
compress() {
  grep -q '"failure"' "$1/manifest.json" ||
    find "$1" \( -name '*.start.txt' -o -name '*.warmup.txt' \) -delete
  find "$1" -name '*.stderr.txt' -empty -delete
  find "$1" -name '*.txt' -exec gzip -9nf {} +
}

# measure PART ARGUMENT...: one `rrbstats run`, into $out/PART. A study in one part passes "".
# A part that breaks does not stop the others, and a second call finishes what the first left.
measure() {
  local part=${1:-$study} folder=$out${1:+/$1} started=$SECONDS
  shift
  mkdir -p "$(dirname "$folder")"
  [[ -f $record && -d $out && -n $(ls -A "$out") ]] || describe_setup >"$record"
  echo "== $study: $part" >&2
  if ! rrbstats run --rounds "$rounds" --timeout 60s --resume -o "$folder" "$@"; then
    broken+=("$part")
    return
  fi
  compress "$folder"
  grep -q "^Part $part:" "$record" || {
    printf '\nPart %s: %s shuffled rounds in %s s\n' "$part" "$rounds" $((SECONDS - started))
    printf '  %s\n' "$@" | sed '/^  --/{N;s/\n */ /}'
  } >>"$record"
}

broken=()
trap 'exit 130' INT
trap '((${#broken[@]} == 0)) || fail "not finished: ${broken[*]}"' EXIT
