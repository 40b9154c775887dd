// Calibrate fits the probabilities of search --probable to the development trees. Run it
// from the top of the repository, whenever a built-in model or a named query changes:
//
//	CROSSBRANCH_DATA=… go run ./stages/internal/probable/calibrate [-models nl-accurate,…]
//
// With -simulate it changes nothing, and prints how the stored calibrations and the corrected
// counts fare. scripts/figures puts that in the manual.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
	"golang.org/x/sync/errgroup"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/configs/english"
	"github.com/crossbranch/crossbranch/configs/german"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

var builtIn = models.Set{
	"nl": dutch.Model, "nl-accurate": dutch.Accurate,
	"de": german.Model, "de-accurate": german.Accurate,
	"en": english.Model, "en-accurate": english.Accurate,
}

const calibrationFile = "configs/queries/calibration.toml"

func main() {
	names := flag.String("models", "nl,de,en", "the built-in `MODELS` to take; the others keep what they have")
	cache := flag.String("cache", "", "keep each model's candidates in `DIR`, for a later run of the same code")
	seeds := flag.Int("simulate", 0, "simulate `N` sheets for each query, in place of fitting")
	flag.Parse()
	if err := run(context.Background(), strings.Split(*names, ","), *cache, *seeds); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, names []string, cache string, seeds int) error {
	studies := make([]study, len(names))
	var group errgroup.Group
	for i, name := range names {
		group.Go(func() (err error) {
			if studies[i], err = studyOf(ctx, name, cache, seeds > 0); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	if seeds == 0 {
		return store(studies)
	}
	r := newReport()
	for _, s := range studies {
		c, err := probable.CalibrationOf(s.Info)
		if err != nil {
			return err
		}
		if c.Borrowed {
			return fmt.Errorf("%s has no calibration: run this program without -simulate first", s.Model)
		}
		r.addReliability(s, c)
		if err := r.addCoverage(s, c, seeds); err != nil {
			return err
		}
	}
	fmt.Print(r)
	return nil
}

// store fits each study's calibration, and puts it in the file in place of the model's last.
func store(studies []study) error {
	var file probable.File
	if _, err := toml.DecodeFile(calibrationFile, &file); err != nil {
		return err
	}
	for _, s := range studies {
		file.Models = append(slices.DeleteFunc(file.Models, func(old probable.Calibration) bool { return old.Name == s.Model }), fit(s))
	}
	slices.SortFunc(file.Models, func(a, b probable.Calibration) int { return strings.Compare(a.Name, b.Name) })
	return atomicfile.Write(calibrationFile, func(w io.Writer) error {
		fmt.Fprint(w, "# Written by stages/internal/probable/calibrate, from the development trees alone.\n\n")
		encoder := toml.NewEncoder(w)
		encoder.Indent = ""
		return encoder.Encode(file)
	})
}
