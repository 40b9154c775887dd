#!/bin/bash
# Makes the built-in Dutch model, as docs/model.md describes.
#
#   scripts/train-dutch.sh DATA WORK
#
# WORK keeps the teachers and their parses. Run again, the script skips what is
# finished and resumes what is not.
set -euo pipefail
repository=$(cd "$(dirname "$0")/.." && pwd)
data=${1:?usage: train-dutch.sh DATA WORK}
work=${2:?usage: train-dutch.sh DATA WORK}

mkdir -p "$work"
crossbranch=$work/crossbranch
go build -C "$repository" -o "$crossbranch" ./cmd/crossbranch

train() {
	local model=$1
	shift
	if [ ! -f "$model" ] || [ -f "$model.checkpoint" ]; then
		"$crossbranch" train "$data/alpino/train.export" --extra "$data/alpino/extra.unattached.export.gz" \
			--dev "$data/alpino/dev.export" --vectors "$data/text/dutch.vectors.txt.gz" -o "$model" "$@"
	fi
}

parses=()
for seed in 1 2; do
	teacher=$work/teacher-$seed
	train "$teacher.model" -c teacher --seed $seed
	[ -f "$teacher.export.gz" ] || "$crossbranch" parse "$data/text/dutch.tok.gz" -m "$teacher.model" -o "$teacher.export.gz"
	parses+=(--extra "$teacher.export.gz")
done

train "$work/dutch.model" "${parses[@]}" --set epochs=24 --set extra_words=500000 --set final_epochs=2
cp "$work/dutch.model" "$repository/configs/dutch/dutch.model"
