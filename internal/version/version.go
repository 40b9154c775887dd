// Package version says which build of crossbranch is running.
package version

import "runtime/debug"

const module = "github.com/crossbranch/crossbranch"

// release is set by the linker: -X MODULE/internal/version.release=v1.2.3.
var release string

// String returns the release's version, else the module's as Go recorded it,
// else "devel".
func String() string {
	if release != "" {
		return release
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(build.Deps, &build.Main) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}
