#!/bin/bash
# Writes a release's source into a folder, to compare today's code with.
#
#   scripts/released-source.sh COMMIT FOLDER
#
# The reference engine of 0aae313 and 3965989 needs modules that can no longer be
# downloaded, so it is left out. Its exported name stays.
set -euo pipefail

commit=${1:?usage: $(basename "$0") COMMIT FOLDER}
folder=${2:?usage: $(basename "$0") COMMIT FOLDER}
repository=$(dirname "$0")/..

git -C "$repository" cat-file -e "$commit^{commit}" || { echo "this checkout lacks the release $commit: git fetch --unshallow" >&2; exit 1; }
mkdir -p "$folder"
git -C "$repository" archive "$commit" | tar -x -C "$folder"
cd "$folder"
grep -q gorgonia.org go.mod || exit 0

rm nn/reference/*.go
cat >nn/reference/reference.go <<GO
package reference

import "$(go list -m)/nn"

func New() nn.Engine { panic("built without the reference engine") }
GO
grep -v gorgonia.org go.mod >go.mod.new
mv go.mod.new go.mod
