#!/bin/bash
# Makes the built-in German models, as docs/model-german.md describes.
#
#   scripts/train-german.sh DATA WORK
#
# WORK keeps the models and the parses. Run again, the script skips what is
# finished and resumes what is not. PYTHON names a Python with spaCy's de_core_news_lg.
source "$(dirname "$0")/training.sh"

text() {
	{
		sentences de "$data/text/de/bundestag.txt.xz" | ranked 0.6
		sentences de "$data/text/de/wikipedia.txt.xz" | ranked 1.3
		sentences de "$data/text/de/klexikon.txt.xz" | ranked 1
		sentences de "$data/text/de/tatoeba.txt.xz" | ranked 1
		sentences de "$data/text/de/eltec.txt.xz" | ranked 0.8
	} | by_rank
}
make_file "$work/de.tok" text

potsdam=("$data"/pcc/xml/*)
make_file "$work/dev.export" "$crossbranch" convert "${potsdam[@]:0:${#potsdam[@]}/2}" --root-attach --to export
common=(--dev "$work/dev.export" --lang de --heads tiger --licence CC-BY-SA-4.0)

make_file "$work/partial.conllu" "$python" "$repository/scripts/german-arcs.py" --far-copies 3 \
	"$data"/german/c6/train/*.xz "$data"/german/ipchg/*.xz

# The released models have learnt from the first 200,000 sentences.
make_file "$work/more.tok" sed -n 200001,280000p "$work/de.tok"
"$python" "$repository/scripts/label-german.py" "$work/more.tok" "$work/spacy" --tokenised --words 800000 --crossbranch "$crossbranch"
make_file "$work/spacy.export" "$crossbranch" convert "$work"/spacy/part-*.conllu.gz --phrases tiger --root-attach --to export

# agreed TREES MODEL F1 prints the trees that score at least so much against the model's parses of their words.
agreed() {
	"$crossbranch" parse "$1" --retag -m "$2" --beam 4 --to export >"$work/again.export"
	"$crossbranch" eval "$1" "$work/again.export" -o "$work/agreement.tsv" >&2
	awk -F '\t' -v least="$3" '
		NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; keep = 1 }
		NR == FNR { agrees[NR - 1] = $column["f1"] >= least; next }
		/^#BOS / { keep = agrees[++trees] }
		keep' "$work/agreement.tsv" "$1"
}

# spaCy gives a relative clause too near a host, so those are learnt from people's annotation alone.
without_relatives() {
	awk '
		/^#BOS / { tree = ""; relative = 0; begun = 1 }
		!begun { print; next }
		{ tree = tree $0 "\n" }
		/\tRC\t/ { relative = 1 }
		/^#EOS / && !relative && trees++ < 13000 { printf "%s", tree }' "$work/spacy.export"
}
make_file "$work/some.export" without_relatives
make_file "$work/gaps.export" "$crossbranch" search '#n:[NT] & discontinuous(#n) & no([] >RC [])' "$work/spacy.export" --to export

accurate=("${common[@]}" --partial "$work/partial.conllu" -c accurate
	--set partial_words=1000000 --set learning_rate=0.0015 --set score_every=1 --set beam=4 --set attachment_weight=0.05)
make_file "$work/released-accurate.model" released german/accurate
make_file "$work/agreed.export" agreed "$work/some.export" "$work/released-accurate.model" 80
train "$work/draft.model" "$work/agreed.export" --init "$work/released-accurate.model" "${accurate[@]}" \
	--set epochs=1 --set frozen_epochs=1
make_file "$work/agreed-gaps.export" agreed "$work/gaps.export" "$work/draft.model" 70
train "$work/de-accurate.model" "$work/agreed.export" "$work/agreed-gaps.export" --init "$work/draft.model" "${accurate[@]}" \
	--set epochs=2 --set frozen_epochs=2

# The fast model learns from the accurate one's parses: of the historical sentences with their
# attachments given, and of new text that is rich in relative clauses.
make_file "$work/rich.tok" awk 'NR > 280000 && (/ (,|;) ([a-zü]+ )?(der|die|das|den|dem|denen|deren|dessen|welche[a-z]?|was|wo[a-z]*) / || NR % 5 < 2)' "$work/de.tok"
label "$work/de-accurate.model" "$work/rich.tok" "$work/parses" 10
make_file "$work/parses/old.export" "$crossbranch" parse "$work/partial.conllu" --given heads --skip-bad -m "$work/de-accurate.model" --to export
make_file "$work/split.export" "$crossbranch" search '#n:[cat=("NP"|"PP"|"AP"|"AVP")] & discontinuous(#n)' "$work"/parses/*.gz --to export
make_file "$work/released.model" released german/german
train "$work/de.model" "$work/split.export" --extra "$work/parses" --init "$work/released.model" "${common[@]}" -c student \
	--set epochs=10 --set extra_words=1400000 --set max_words=60000 --set learning_rate=0.002 \
	--set dropout=0.1 --set state_dropout=0.05 --set attachment_weight=0.25

cp "$work/de-accurate.model" "$repository/configs/german/accurate.model"
cp "$work/de.model" "$repository/configs/german/german.model"
