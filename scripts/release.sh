#!/bin/sh
# Builds static release archives, Python wheels and their checksums in dist/.
#
# usage: scripts/release.sh [VERSION [OS/ARCH...]]
set -eu
cd "$(dirname "$0")/.."

version=${1:-$(git describe --tags --always --dirty)}
[ $# -eq 0 ] || shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
case $version in
-* | *[!A-Za-z0-9.+_-]*)
	echo "usage: $0 [VERSION [OS/ARCH...]]" >&2
	exit 2
	;;
esac

module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/archives"

# The licences of the modules in a binary ask to be handed on with it.
collect_licences() {
	{
		echo "go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/crossbranch | sort -u
	} | while read -r path directory; do
		for file in "$directory"/LICEN[CS]E* "$directory"/COPYING* "$directory"/NOTICE*; do
			if [ -f "$file" ]; then
				printf '==== %s: %s ====\n\n%s\n\n' "$path" "${file##*/}" "$(cat "$file")"
			fi
		done
	done
}

python=${PYTHON:-python3}
if ! "$python" -m pip --version >/dev/null 2>&1; then
	echo "no wheels are built, since there is no $python with pip" >&2
	python=
fi

for target; do
	export CGO_ENABLED=0 GOOS="${target%/*}" GOARCH="${target#*/}"
	name=crossbranch-$version-$GOOS-$GOARCH
	echo "$name" >&2
	mkdir "$work/$name"
	go build -trimpath -ldflags "-s -w -X $module/internal/version.release=$version" -o "$work/$name/" ./cmd/crossbranch
	git ls-files LICENSE README.md docs examples 'configs/*/*.md' 'configs/*/COPYING*' | tar -cf - -T - | tar -xf - -C "$work/$name"
	collect_licences >"$work/$name/THIRD_PARTY_LICENSES"
	if [ -n "$python" ] && [ "$target" != windows/arm64 ]; then # pyarrow has no wheel for that
		CROSSBRANCH_RELEASE=$work/$name CROSSBRANCH_VERSION=$version "$python" -m pip wheel --quiet --no-deps --wheel-dir "$work/archives" .
	fi
	if [ "$GOOS" = windows ]; then
		(cd "$work" && zip -qr "archives/$name.zip" "$name")
	else
		tar -czf "$work/archives/$name.tar.gz" -C "$work" "$name"
	fi
done

# PyPI takes no larger file.
too_large=$(find "$work/archives" -name '*.whl' -size +100000000c)
if [ -n "$too_large" ]; then
	echo "over 100 MB: $too_large" >&2
	exit 1
fi

(cd "$work/archives" && { sha256sum crossbranch-* 2>/dev/null || shasum -a 256 crossbranch-*; } >"../SHA256SUMS")
mkdir -p "dist/$version"
mv "$work"/archives/* "$work/SHA256SUMS" "dist/$version/"
echo "dist/$version"
