package experiment

import (
	"encoding/json"
	"io/fs"
	"os"

	"github.com/crossbranch/crossbranch/internal/recipe"
)

// settingsToKeep returns what makes new runs like those that an earlier release
// has left in a folder, so that one table does not mix two ways of training.
func settingsToKeep(folder string) (settings []string) {
	files := os.DirFS(folder)
	paths, _ := fs.Glob(files, "runs/*/*/*/"+resultFile) // the pattern is well formed
	for _, path := range paths {
		var result Result
		text, err := fs.ReadFile(files, path)
		if err != nil || json.Unmarshal(text, &result) != nil || result.Recipe == nil {
			continue // Run.Result says what is wrong
		}
		settings = recipe.AsBegun(func(key string) bool {
			_, known := result.Recipe[key]
			return known
		})
		if settings != nil {
			break
		}
	}
	return settings
}
