#!/bin/bash
# Shows that the time of a parse is linear in its input and its memory flat.
#
#   scripts/scaling.sh TOKENISED.gz [FLAG...]
#
# It parses the corpus once and ten times over, the same amounts of words that
# never repeat, and the corpus with one line of 5,000 words in it. The flags go
# to "crossbranch parse". It needs Python 3, and fails if a limit is passed.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
corpus=${1:?usage: scaling.sh TOKENISED.gz [FLAG...]}
shift

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
go build -C "$here/.." -o "$work/crossbranch" ./cmd/crossbranch

gzip -dc "$corpus" >"$work/once.tok"
for _ in 1 2 3 4 5 6 7 8 9 10; do cat "$work/once.tok"; done >"$work/ten-times.tok"
new_words() { awk '{ for (i = 1; i <= NF; i++) $i = sprintf("w%06x", ++n); print }'; }
new_words <"$work/once.tok" >"$work/new-once.tok"
new_words <"$work/ten-times.tok" >"$work/new-ten-times.tok"
awk 'NR > 1000 && n < 5000 { n += NF; printf "%s ", $0; next } { print }' "$work/once.tok" >"$work/long-line.tok"

python3 - "$work" "$@" <<'PYTHON'
import os, subprocess, sys, time

work, flags = sys.argv[1], sys.argv[2:]


def measure(name):
    command = [f"{work}/crossbranch", "parse", f"{work}/{name}.tok", "-o", f"{work}/{name}/", "-j", "2", "--quiet", *flags]
    start = time.monotonic()
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status != 0:
        sys.exit(f"{name}: the parse failed")
    cpu = usage.ru_utime + usage.ru_stime
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    print(f"{name:14} {cpu:7.1f} CPU s {time.monotonic() - start:7.1f} s {megabytes:5.0f} MB", flush=True)
    return cpu, megabytes


def within(what, value, limit):
    print(f"{what:36} {value:7.2f}  {'within' if value <= limit else 'OVER'} {limit}")
    return value <= limit


runs = {name: measure(name) for name in ["once", "ten-times", "new-once", "new-ten-times", "long-line"]}
results = [within("peak memory, MB", max(memory for _, memory in runs.values()), 300)]
for big, small, limit in [("ten-times", "once", 11), ("new-ten-times", "new-once", 11), ("long-line", "once", 1.2)]:
    results.append(within(f"{big} / {small}, CPU time", runs[big][0] / runs[small][0], limit))
    results.append(within(f"{big} / {small}, memory", runs[big][1] / runs[small][1], 1.2))
sys.exit(not all(results))
PYTHON
