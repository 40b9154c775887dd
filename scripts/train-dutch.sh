#!/bin/bash
# Makes the built-in Dutch models, as docs/model.md describes.
#
#   scripts/train-dutch.sh DATA WORK
#
# WORK keeps the models and the parses. Run again, the script skips what is
# finished and resumes what is not.
source "$(dirname "$0")/training.sh"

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

# Every third sentence, and all that may have a relative clause.
make_file "$work/rich.tok" awk '/ (die|welke|waar[a-z]+|, dat) / || NR % 3 == 0' "$work/nl.tok"

common=("$data/alpino/full/train.export.gz" --extra "$data/alpino/extra.unattached.export.gz"
	--dev "$data/alpino/full/dev.export.gz" --licence LGPL-2.1)

make_file "$work/released-accurate.model" released dutch/accurate
train "$work/teacher.model" "${common[@]}" --init "$work/released-accurate.model" -c accurate \
	--set epochs=2 --set frozen_epochs=2 --set score_every=1 --set learning_rate=0.0015

# The rarest gaps are the hardest to learn, so their sentences count twice.
label "$work/teacher.model" "$work/rich.tok" "$work/parses" 10
split='#n:[cat=("NP"|"AP"|"ADVP")] & discontinuous(#n)'
make_file "$work/split.export" "$crossbranch" search "$split" "$work/parses" --to export
taught=("${common[@]}" --extra "$work/parses" --extra "$work/split.export")

# The accurate model learns to do the teacher's work with a part of the encoder, and ends on the treebanks alone.
narrow=(-c accurate --set inner_share=0.42 --set score_every=1 --set beam=4 --set default_beam=4)
train "$work/narrow.model" "${taught[@]}" --init "$work/teacher.model" "${narrow[@]}" \
	--set epochs=3 --set frozen_epochs=0 --set extra_words=500000 --set learning_rate=0.001 --set dropout=0.15 --set state_dropout=0.15
train "$work/nl-accurate.model" "${common[@]}" --init "$work/narrow.model" "${narrow[@]}" \
	--set epochs=3 --set frozen_epochs=3 --set learning_rate=0.001

make_file "$work/released.model" released dutch/dutch
train "$work/nl.model" "${taught[@]}" --init "$work/released.model" \
	-c student --set epochs=10 --set extra_words=1400000 --set max_words=60000 --set learning_rate=0.002 \
	--set dropout=0.1 --set state_dropout=0.05 --set beam=2 --set default_beam=2

cp "$work/nl-accurate.model" "$repository/configs/dutch/accurate.model"
cp "$work/nl.model" "$repository/configs/dutch/dutch.model"
