#!/bin/bash
# Makes the built-in Dutch models, as docs/model.md describes.
#
#   scripts/train-dutch.sh DATA WORK
#
# WORK keeps the models and the parses. Run again, the script skips what is
# finished and resumes what is not.
source "$(dirname "$0")/training.sh"

treebank=$data/alpino/full/train.export.gz
other_genres=$data/alpino/extra.unattached.export.gz
common=(--dev "$data/alpino/full/dev.export.gz" --licence LGPL-2.1)

train "$work/nl-accurate.model" "$treebank" --extra "$other_genres" -c accurate "${common[@]}"

text() {
	{
		gzip -dc "$data/text/dutch.tok.gz" | ranked 0.2
		sentences nl "$data/text/nl/openboek.txt.xz" | ranked 0.33
		sentences nl "$data/text/nl/tatoeba.txt.xz" | ranked 1
		sentences nl "$data/text/nl/beleidsregels.txt.xz" | ranked 0.8
		sentences nl "$data/text/nl/kamer-be.txt.xz" | ranked 1
	} | by_rank
}
make_file "$work/nl.tok" text

# The rarest gaps are the hardest to learn, so their sentences count twice.
split_phrases() { "$crossbranch" search '#n:[cat=("NP"|"AP"|"ADVP")] & discontinuous(#n)' "$work/nl-parses" --to export; }
student=("$treebank" --extra "$other_genres" --extra "$work/nl-parses" -c student "${common[@]}")

label "$work/nl-accurate.model" "$work/nl.tok" "$work/nl-parses" 8
make_file "$work/nl-draft-split.export" split_phrases
train "$work/nl-draft.model" "${student[@]}" --extra "$work/nl-draft-split.export" --init "$repository/configs/dutch/first.model"

# With more text the model has less to fear from learning it by heart, so it gets less dropout.
label "$work/nl-accurate.model" "$work/nl.tok" "$work/nl-parses" 28
make_file "$work/nl-split.export" split_phrases
train "$work/nl.model" "${student[@]}" --extra "$work/nl-split.export" --init "$work/nl-draft.model" \
	--set epochs=20 --set extra_words=1500000 --set max_words=60000 --set learning_rate=0.0025 \
	--set dropout=0.1 --set state_dropout=0.05

cp "$work/nl-accurate.model" "$repository/configs/dutch/accurate.model"
cp "$work/nl.model" "$repository/configs/dutch/dutch.model"
