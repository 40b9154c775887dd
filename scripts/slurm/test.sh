#!/bin/bash
# Runs parse.sbatch under a real one-node Slurm, cancels it on the way, submits
# it again, and compares the rows with those of a plain run.
#
# It needs root on Debian or Ubuntu, and installs slurm-wlm if that is missing.
# The daemons live in a network namespace that has only loopback, with their own
# configuration and key, so they meet no other Slurm.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

if [ "${1:-}" != --inside ]; then
	if ! hash slurmctld slurmd munged ip 2>/dev/null; then
		apt-get update -qq
		DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurm-wlm munge iproute2
	fi
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	chmod 755 "$work" # munged insists
	go build -C "$here/../.." -o "$work/crossbranch" ./cmd/crossbranch
	unshare --net "$here/test.sh" --inside "$work"
	exit
fi

cd "$2"
export CROSSBRANCH=$PWD/crossbranch SLURM_CONF=$PWD/slurm.conf
daemons=()

stop() {
	local status=$?
	[ "$status" -eq 0 ] || tail -n 20 ./*.log >&2
	scancel --quiet --name=crossbranch || true
	kill "${daemons[@]}"
	wait
	exit "$status"
}

# await runs a command until it succeeds, for at most five minutes.
await() {
	local deadline=$((SECONDS + 300))
	until "$@"; do
		[ "$SECONDS" -lt "$deadline" ] || { echo "gave up waiting for: $*" >&2; return 1; }
		sleep 0.1
	done
}
node_is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue --noheader)" ]; }
submit() { sbatch --quiet --cpus-per-task=1 --mem=500M "$1" "$here/parse.sbatch" corpus.tok -o parsed/ --commit-every 100ms; }

ip link set lo up
ip address add 127.0.0.2/8 dev lo # without a second address, getaddrinfo finds none
mkdir state spool
mungekey --create --keyfile="$PWD/munge.key"
cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=2 RealMemory=2000
PartitionName=all Nodes=node Default=YES State=UP
CONF

munged --foreground --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
	--pid-file="$PWD/munged.pid" --seed-file="$PWD/munged.seed" 2>munged.log &
daemons+=($!)
trap stop EXIT
await test -S munge.socket
slurmctld -D 2>slurmctld.log &
daemons+=($!)
slurmd -D -N node 2>slurmd.log &
daemons+=($!)
await node_is_idle

seq 60000 | sed 's/.*/Wat heeft zij in & over die plannen gezegd , vroeg hij ./' >corpus.tok
"$CROSSBRANCH" parse corpus.tok --quiet -o plain.parquet

submit --array=0-2
await test -e parsed/_shard-00000.json
scancel --name=crossbranch
await queue_is_empty
if "$CROSSBRANCH" info parsed/ >/dev/null; then
	echo "the array finished before it was cancelled" >&2
	exit 1
fi
grep -h "the same command resumes" crossbranch-*.log

SHARDS=3 submit --array=0,2
await queue_is_empty
submit --array=0-2
await queue_is_empty
grep -h resuming crossbranch-*.log
grep -h "finished already" crossbranch-*.log

"$CROSSBRANCH" info parsed/ >/dev/null
"$CROSSBRANCH" convert --quiet --to jsonl plain.parquet | sort >plain.jsonl
"$CROSSBRANCH" convert --quiet --to jsonl parsed/ | sort >array.jsonl
cmp plain.jsonl array.jsonl
echo "ok: $(sinfo --version) gave the same $(wc -l <array.jsonl) rows as a plain run"
