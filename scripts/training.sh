# What train-dutch.sh, train-german.sh and train-english.sh share. Each step is
# skipped if its result is in WORK, and resumed if it was interrupted.
# shellcheck shell=bash
set -euo pipefail
export LC_ALL=C

repository=$(cd "$(dirname "$0")/.." && pwd)
data=${1:?usage: $(basename "$0") DATA WORK}
work=${2:?usage: $(basename "$0") DATA WORK}

mkdir -p "$work"
crossbranch=${CROSSBRANCH:-$work/crossbranch}
[ -n "${CROSSBRANCH:-}" ] || go build -C "$repository" -o "$crossbranch" ./cmd/crossbranch

python=${PYTHON:-python3}

# make_file FILE COMMAND... keeps what a command prints, whole or not at all.
make_file() {
	local file=$1
	shift
	if [ ! -f "$file" ]; then
		"$@" >"$file.part"
		mv "$file.part" "$file"
	fi
}

# train MODEL ARGUMENT...
train() {
	local model=$1
	shift
	if [ ! -f "$model" ] || [ -f "$model.checkpoint" ]; then
		"$crossbranch" train "$@" -o "$model"
	fi
}

# released MODEL prints a model of the release 3965989, such as dutch/accurate.
released() { git -C "$repository" show "3965989:configs/$1.model"; }

# sentences LANGUAGE FILE.xz tokenises a text that has a paragraph on each line.
sentences() {
	xz -dc "$2" | sed G | "$crossbranch" convert - --from text --lang "$1" --to tokens --quiet
}

# ranked SPREAD gives each sentence of 3 to 80 words a rank between 0 and SPREAD.
# The ranks below any number are an even sample, which a low SPREAD makes larger.
ranked() {
	awk -v spread="$1" 'NF >= 3 && NF <= 80 { printf "%.9f\t%s\n", (NR * 0.6180339887 % 1) * spread, $0 }'
}

# by_rank prints ranked sentences in order, each only once.
by_rank() { sort | cut -f 2- | awk '!seen[$0]++'; }

# label MODEL TEXT FOLDER PARTS has a model parse the first parts of a tokenised text.
label() {
	local part lines=10000
	mkdir -p "$3"
	for part in $(seq "$4"); do
		if [ ! -f "$3/$part.export.gz" ]; then
			sed -n "$(((part - 1) * lines + 1)),$((part * lines))p" "$2" |
				"$crossbranch" parse - --from tokens -m "$1" --beam 4 -o "$3/$part.export.gz"
		fi
	done
}
