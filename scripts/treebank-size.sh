#!/bin/bash
# Prints the table of treebank size against accuracy in docs/figures.md.
#
#   scripts/treebank-size.sh DATA WORK
source "$(dirname "$0")/training.sh"

dev=$data/alpino/dev.export

# sample SIZE prints so many of the training trees, evenly spread.
sample() {
	awk -v size="$1" '
		NR == FNR { all += /^#BOS /; next }
		FNR == 1 { keep = 1 }
		/^#BOS / { keep = int((seen + 1) * size / all) > int(seen * size / all); seen++ }
		keep' "$data/alpino/train.export" "$data/alpino/train.export"
}

# scores MODEL prints F1 and discontinuous F1.
scores() {
	"$crossbranch" parse "$dev" --retag -m "$1" -o "$1.export" --quiet
	"$crossbranch" eval "$dev" "$1.export" --quiet | awk '/^labeled f-measure/ { printf "%.1f / %.1f", $4, $6 }'
}

for size in 250 1000; do
	make_file "$work/$size.export" sample "$size"
	common=("$work/$size.export" --dev "$dev" --set score_every=10)
	train "$work/default-$size.model" "${common[@]}" --vectors "$data/text/dutch.vectors.txt.gz"
	train "$work/accurate-$size.model" "${common[@]}" -c accurate --set adapter_rank=0
	echo "| $size | $(scores "$work/default-$size.model") | $(scores "$work/accurate-$size.model") |"
done
