#!/bin/sh
# Runs examples/explore.ipynb and examples/extraposition/study.ipynb without a browser,
# and leaves them with their outputs, and as web pages, in FOLDER.
#
# usage: scripts/notebook.sh FOLDER [INPUT]
#
# INPUT, for the first, is a .parquet file or a data set from crossbranch, or else anything that
# crossbranch can parse; the default is examples/dutch.txt. The notebook parses a
# .txt file in UTF-8 itself. Python comes from conda-forge, by micromamba, into
# $NOTEBOOK_ENV (default: FOLDER/env), and the package from this checkout.
set -eu
if [ $# -lt 1 ] || [ $# -gt 2 ]; then
	echo "usage: $0 FOLDER [INPUT]" >&2
	exit 2
fi
root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1"
out=$(cd "$1" && pwd)
input=${2:-$root/examples/dutch.txt}
env=${NOTEBOOK_ENV:-$out/env}

[ -x "$env/bin/jupyter" ] || micromamba create --quiet --yes --prefix "$env" --file "$root/examples/environment.yml"
PATH=$(cd "$env" && pwd)/bin:$PATH
python -m pip --version >/dev/null 2>&1 || python -m ensurepip >/dev/null
python -m pip install --quiet --no-deps --force-reinstall "$root"

set -- "$input"/part-*.parquet
if [ "${input%.parquet}" != "$input" ] || [ -f "$1" ]; then
	PARSES=$(realpath "$input")
elif [ -f "$input" ] && [ "${input%.txt}" != "$input" ] && iconv -f UTF-8 -t UTF-8 "$input" >/dev/null 2>&1; then
	TEXT=$(realpath "$input") PARSES=
else
	PARSES=$out/parses.parquet
	crossbranch parse "$input" -o "$PARSES"
fi
export TEXT PARSES

jupyter nbconvert --to notebook --execute --output-dir "$out" "$root/examples/explore.ipynb"
WORK=$out/study jupyter nbconvert --to notebook --execute --output-dir "$out" "$root/examples/extraposition/study.ipynb"
jupyter nbconvert --to html --output-dir "$out" "$out/explore.ipynb" "$out/study.ipynb"
