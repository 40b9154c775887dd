// Calibrate fits the probabilities of search --probable to the development trees. It then
// simulates how they and the corrected counts fare, puts that in the manual, and names what
// misses its target. Run it from the top of the repository, whenever a built-in model or a
// named query changes:
//
//	CROSSBRANCH_DATA=… go run ./stages/internal/probable/calibrate
//	CROSSBRANCH_DATA=… go run ./stages/internal/probable/calibrate -seeds 0 -models nl-accurate,de-accurate,en-accurate
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/configs/english"
	"github.com/crossbranch/crossbranch/configs/german"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

var builtIn = models.Set{
	"nl": dutch.Model, "nl-accurate": dutch.Accurate,
	"de": german.Model, "de-accurate": german.Accurate,
	"en": english.Model, "en-accurate": english.Accurate,
}

const calibrationFile, manualPage = "configs/queries/calibration.toml", "docs/counts.md"

func main() {
	names := flag.String("models", "nl,de,en", "the built-in `MODELS` to calibrate; the others keep what they have")
	cache := flag.String("cache", "", "keep each model's candidates in `DIR`, for a later run")
	seeds := flag.Int("seeds", 200, "simulate `N` sheets for each query; 0 leaves the test trees and the manual alone")
	flag.Parse()
	if err := run(context.Background(), strings.Split(*names, ","), *cache, *seeds); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, names []string, cache string, seeds int) error {
	studies, fitted := make([]study, len(names)), make([]probable.Calibration, len(names))
	var group errgroup.Group
	for i, name := range names {
		group.Go(func() (err error) {
			if studies[i], err = loadStudy(ctx, name, cache, seeds > 0); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			fitted[i] = fit(studies[i])
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if err := store(fitted); err != nil || seeds == 0 {
		return err
	}
	r := newReport()
	for i, s := range studies {
		r.addReliability(s, fitted[i])
		if err := r.addCoverage(s, fitted[i], seeds); err != nil {
			return err
		}
	}
	for _, miss := range r.misses {
		fmt.Println("misses its target:", miss)
	}
	return r.update(manualPage)
}

// store puts the calibrations in the file, in place of those of the same models.
func store(fitted []probable.Calibration) error {
	var file probable.File
	if _, err := toml.DecodeFile(calibrationFile, &file); err != nil {
		return err
	}
	for _, c := range fitted {
		file.Models = append(slices.DeleteFunc(file.Models, func(old probable.Calibration) bool { return old.Name == c.Name }), c)
	}
	slices.SortFunc(file.Models, func(a, b probable.Calibration) int { return strings.Compare(a.Name, b.Name) })
	return atomicfile.Write(calibrationFile, func(w io.Writer) error {
		fmt.Fprint(w, "# Written by stages/internal/probable/calibrate, from the development trees alone.\n\n")
		encoder := toml.NewEncoder(w)
		encoder.Indent = ""
		return encoder.Encode(file)
	})
}

func loadStudy(ctx context.Context, name, cache string, withTest bool) (s study, err error) {
	model, err := builtIn.Decode(name)
	if err != nil {
		return s, err
	}
	path := filepath.Join(cache, fmt.Sprintf("%s-%x-%t.json", model.Info().Hash, crc32.ChecksumIEEE([]byte(configs.Queries)), withTest))
	if stored, err := os.ReadFile(path); err == nil && cache != "" {
		err = json.Unmarshal(stored, &s)
		return s, err
	}
	data := os.Getenv("CROSSBRANCH_DATA")
	if data == "" {
		return s, errors.New("CROSSBRANCH_DATA must name the folder of the treebanks")
	}
	e := &env.Env{Log: zerolog.Nop(), Protected: new(env.Protected), LastLine: new(env.LastLine)}
	if s, err = studyOf(ctx, e, data, name, model, withTest); err != nil || cache == "" {
		return s, err
	}
	stored, err := json.Marshal(s)
	if err != nil {
		return s, err
	}
	return s, atomicfile.WriteFile(path, stored)
}
