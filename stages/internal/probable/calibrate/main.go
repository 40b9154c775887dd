// Calibrate fits the probabilities of search --probable to the development trees, and
// prints how they and the corrected counts then fare. Run it whenever a built-in model
// or a named query changes, from the top of the repository:
//
//	CROSSBRANCH_DATA=… go run ./stages/internal/probable/calibrate
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/BurntSushi/toml"
	"github.com/rs/zerolog"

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

func main() {
	output := flag.String("o", "configs/queries/calibration.toml", "the `FILE` to write")
	names := flag.String("models", "nl,de,en", "the built-in `MODELS` to calibrate")
	cache := flag.String("cache", "", "keep each model's candidates in `DIR`, for a later run with the same queries")
	seeds := flag.Int("seeds", 200, "simulate `N` sheets for each query")
	flag.Parse()
	if err := calibrate(context.Background(), strings.Split(*names, ","), *output, *cache, *seeds); err != nil {
		log.Fatal(err)
	}
}

func calibrate(ctx context.Context, names []string, output, cache string, seeds int) error {
	var file probable.File
	bins, coverage := newReliabilityTable(), newCoverageTable()
	for _, name := range names {
		s, err := loadStudy(ctx, name, cache)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		calibration := fit(s)
		file.Models = append(file.Models, calibration)
		addReliability(bins, s, calibration)
		addCoverage(coverage, s, calibration, seeds)
	}
	fmt.Println(bins.Markdown())
	fmt.Println(coverage.Markdown())
	return atomicfile.Write(output, func(w io.Writer) error {
		fmt.Fprint(w, "# Written by stages/internal/probable/calibrate, from the development trees alone.\n\n")
		encoder := toml.NewEncoder(w)
		encoder.Indent = ""
		return encoder.Encode(file)
	})
}

func loadStudy(ctx context.Context, name, cache string) (s study, err error) {
	model, err := builtIn.Decode(name)
	if err != nil {
		return s, err
	}
	path := filepath.Join(cache, model.Info().Hash+".json")
	if stored, err := os.ReadFile(path); err == nil && cache != "" {
		err = json.Unmarshal(stored, &s)
		return s, err
	}
	data := os.Getenv("CROSSBRANCH_DATA")
	if data == "" {
		return s, errors.New("CROSSBRANCH_DATA must name the folder of the treebanks")
	}
	e := &env.Env{Log: zerolog.Nop(), Protected: new(env.Protected), LastLine: new(env.LastLine)}
	if s, err = studyOf(ctx, e, data, name, model); err != nil || cache == "" {
		return s, err
	}
	stored, err := json.Marshal(s)
	if err != nil {
		return s, err
	}
	return s, atomicfile.WriteFile(path, stored)
}
