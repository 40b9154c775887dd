package experiment

import (
	"encoding/json"
	"io/fs"
	"os"
)

// laterSettings are in every config now, but in no recipe of the first release,
// which trained as if they were off.
var laterSettings = []string{"lemmas", "secondary", "rounded"}

// settingsToKeep returns what makes new runs like those that the first release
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
		for _, key := range laterSettings {
			if _, known := result.Recipe[key]; !known {
				settings = append(settings, key+"=false")
			}
		}
		if settings != nil {
			break
		}
	}
	return settings
}
