#!/bin/bash
# Makes the built-in English models, as docs/model-english.md describes.
#
#   scripts/train-english.sh DATA WORK
#
# WORK keeps the trees and the models. Run again, the script skips what is
# finished and resumes what is not. PYTHON names a Python with spaCy's en_core_web_lg.
source "$(dirname "$0")/training.sh"

clean() { "$python" "$repository/scripts/clean-english.py" "$@"; }
attach() { "$crossbranch" convert - --from bracket --traces attach --skip-bad --to export; }
lemmatise() { "$python" "$repository/scripts/label-english.py"; }

# Every third file keeps MASC's odd spellings, so that the model reads those too.
masc() {
	local file count=0
	for file in "$data"/english/masc/train/*; do
		if ((count++ % 3 == 0)); then
			clean --keep-markup --keep-spelling "$file"
		else
			clean --keep-markup "$file"
		fi
	done | attach | lemmatise
}
craft() { clean "$data/english/craft.mrg.xz" | awk '/^\(/ { trees++ } trees % 8 == 0' | attach | lemmatise; }
dev() { clean --keep-markup --keep-spelling "$data"/english/masc/dev/* | attach | lemmatise; }
make_file "$work/masc.export" masc
make_file "$work/craft.export" craft
make_file "$work/dev.export" dev
common=(--dev "$work/dev.export" --lang en --licence CC-BY-SA-4.0)

train "$work/en-accurate.model" "$work/masc.export" --extra "$work/craft.export" -c accurate \
	--set epochs=6 --set frozen_epochs=4 --set extra_words=40000 "${common[@]}"

text() {
	{
		sentences en "$data/text/en/oanc.txt.xz" | ranked 0.7
		sentences en "$data/text/en/eltec.txt.xz" | ranked 0.8
		sentences en "$data/text/en/tatoeba.txt.xz" | ranked 1.2
		sentences en "$data/text/en/wikinews.txt.xz" | ranked 0.25
		xz -dc "$data/text/en/wikisplit.tok.txt.xz" | ranked 1.5
	} | by_rank
}
make_file "$work/en.tok" text
make_file "$work/vectors.txt" "$python" "$repository/scripts/spacy-vectors.py" en_core_web_lg "$work/en.tok"
label "$work/en-accurate.model" "$work/en.tok" "$work/en-parses" 34

# The text is all edited prose. Transcripts, posts and headings lack its stops, or its capitals too.
without_stops() { "$crossbranch" convert "$work"/en-parses/{1,2}.export.gz --max-length 40 --to export | awk -F '\t' '$3 != "."'; }
as_spoken() {
	"$crossbranch" convert "$work"/en-parses/{3,4}.export.gz --max-length 40 --remove-punctuation --to export |
		awk -F '\t' -v OFS='\t' '!/^#/ { $1 = tolower($1) } { print }'
}
make_file "$work/without-stops.export" without_stops
make_file "$work/as-spoken.export" as_spoken

# A narrow beam costs English little, and the time that it saves pays for wider layers.
train "$work/en.model" "$work/masc.export" -c student --vectors "$work/vectors.txt" "${common[@]}" \
	--extra "$work/craft.export" --extra "$work/en-parses" --extra "$work/without-stops.export" --extra "$work/as-spoken.export" \
	--set encoder_width=192 --set input_width=160 --set max_words=60000 --set beam=2 --set default_beam=2 \
	--set epochs=22 --set extra_words=2400000 --set learning_rate=0.003 --set dropout=0.12 --set state_dropout=0.05

cp "$work/en-accurate.model" "$repository/configs/english/accurate.model"
cp "$work/en.model" "$repository/configs/english/english.model"
