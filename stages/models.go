package stages

import (
	"cmp"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/models"
)

// models is the only user of the Dutch model, so the linker leaves it out of a
// program that never asks for a model by name.
func (j *Job) models() models.Set {
	if j.Models == nil {
		return models.Set{models.Default: dutch.Model}
	}
	return j.Models
}

// Model loads the model in a file, or else the one of that name in [Job.Models].
func (j *Job) Model(name string) (*parser.Model, error) { return j.models().Load(name) }

// ModelNames lists the names in [Job.Models].
func (j *Job) ModelNames() []string { return j.models().Names() }

// ListModels prints the language, scheme and scores of each of [Job.Models].
func (j *Job) ListModels(asJSON bool) error { return j.models().List(j.newEnv().Stdout, asJSON) }

func (j *Job) shelf() models.Shelf { return models.Shelf{Set: j.models(), Cache: j.loaded()} }

func (j *Job) loaded() *models.Cache { return cmp.Or(j.shared, &j.cache) }
