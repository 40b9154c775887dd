// Package experiment describes a grid of models to train and score, stores each one's result, and
// makes a table of them.
//
// # Configs
//
// Paths are relative to the config file, and an unknown key is an error. The top level has these
// keys:
//
//   - version is 1, and title heads the table.
//   - base names a built-in config that gives every key left out here.
//   - training, set and vectors are train's -c, --set and --vectors. The default training is paper.
//   - seeds is a list, by default of 1 alone, and restarts is 1 by default.
//   - score is the part to score (dev), params is eval's parameters (proper), and beam is the beam
//     (16).
//   - measures chooses among precision, recall, f1, exact, the same after disc_, cutoff_f1, pos and
//     function_f1. The default is the first four and disc_f1.
//   - predicted_tags, if true, has models parse with the data's tags files. Without those the tags
//     come from the model if it has a tagger, and else from jackknifing.
//   - folds is the jackknife's folds (5), and tagger_set has changes to its tagger config.
//
// Each table "data" has these:
//
//   - name, and heads and language, which are recognised if they are left out.
//   - path, the treebank, or else corpus, the name under which --corpus gives it.
//   - split and exclude for a standard split, or else train, dev and test, which are files inside
//     the path.
//   - tags, a list with one file for a corpus that is split, and else one for each part.
//   - compare_with, the data whose published figures are shown, if not this.
//
// Each table "variant" has a name, a list set of changed settings, and perhaps published figures,
// such as paper.TigerHN = { f1 = 84.33 }. With no variant there is one, unchanged.
//
// For each seed, the restart with the best F1 on dev counts. Restart R of seed S is the model of
// "train --seed N", where N is S + (R − 1) × 2³². Models parse in float32.
//
// # The folder
//
//   - table.md and table.tex are the table as printed.
//   - table.parquet has a row for each data, variant and measure: part, mean, sd (over seeds, and
//     null for one), seeds, restarts, paper and paper_data.
//   - runs.parquet has a row for each model and measure: data, variant, seed, restart, selected,
//     dev_f1, score and model_hash.
//   - runs/DATA/VARIANT/seed-S-restart-R has model, parses.parquet and result.json, which marks the
//     run as finished.
//
// The tables are written when every run is finished, by whichever shard finishes last. Until then a
// shard prints the table so far, marked as unfinished.
//
// In a folder that the first release began, new runs learn as the old ones did: in float32, and
// without lemmas or secondary edges.
package experiment
