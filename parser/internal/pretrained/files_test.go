package pretrained

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/parser/internal/pretrained/pretrainedtest"
)

func TestWhatWouldCutOtherwiseIsRefusedBeforeTheWeights(t *testing.T) {
	for want, change := range map[string][2]string{
		"only BERT":      {`"xlm-roberta"`, `"t5"`},
		"prepend_scheme": {`"Metaspace"`, `"Metaspace", "prepend_scheme": "never"`},
		"added_tokens":   {`"added_tokens": [`, `"added_tokens": [{"content": "covid"}, `},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			data, ok := pretrainedtest.Files(pretrainedtest.XLMR)[path.Base(r.URL.Path)]
			if data = bytes.Replace(data, []byte(change[0]), []byte(change[1]), 1); !ok {
				http.NotFound(w, r)
				return
			}
			if path.Base(r.URL.Path) == weightsFile {
				t.Errorf("%s: the weights were asked for", want)
			}
			w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
			w.Header().Set("ETag", fmt.Sprintf("%x", sha256.Sum256(data)))
			_, _ = w.Write(data)
		}))
		t.Cleanup(server.Close)
		for variable, value := range map[string]string{"HF_ENDPOINT": server.URL, "HF_HUB_CACHE": t.TempDir(),
			"HF_HUB_OFFLINE": "", "TRANSFORMERS_OFFLINE": "", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"} {
			t.Setenv(variable, value)
		}
		if _, err := Open(t.Context(), Identity{Name: "maker/model"}, Source{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestSettingsOverruleTheTokeniserOfNewModels(t *testing.T) {
	folder := pretrainedtest.Folder(t, pretrainedtest.BERT)
	open := func(id Identity, settings string, want int32, files int) Identity {
		t.Helper()
		check(t, os.WriteFile(filepath.Join(folder, settingsFile), []byte(settings), 0o666))
		f, err := Open(t.Context(), id, Source{})
		check(t, err)
		if got := f.tokenizer.Append(nil, "Boek"); !slices.Equal(got, []int32{want}) || len(f.Hashes) != files {
			t.Errorf("%s: got %v with %v", settings, got, f.Hashes)
		}
		return f.Identity
	}
	const cased, boek, unknown = `{"do_lower_case": false}`, 3, 0
	trained := open(Identity{Name: folder}, `{"do_lower_case": true, "strip_accents": null}`, boek, 3)
	open(trained, cased, boek, 3)
	open(open(Identity{Name: folder}, cased, unknown, 4), cased, unknown, 4)
}
