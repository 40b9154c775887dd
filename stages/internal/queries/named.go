package queries

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/internal/textfile"
	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/report"
)

// A Named query is one that is asked for as @Name.
type Named struct {
	Name, About string

	// Texts are by the name of a scheme, or under "query" for any.
	Texts map[string]string

	// Heads name the head rules that it goes by, by scheme.
	Heads map[string]string

	// Columns are added to its matches, each as NAME=COLUMN.
	Columns []string
}

const anyScheme = "query"

// A version is a named query for one scheme.
type version struct {
	name, text, heads string
	columns           []string
}

func (n Named) schemes() []string { return slices.Sorted(maps.Keys(n.Texts)) }

func (c Choice) lookUp(name string, in *corpus.Corpus) (*version, error) {
	all, err := c.load()
	if err != nil {
		return nil, err
	}
	named, ok := all[name]
	if !ok {
		return nil, usage.Errorf("there is no query @%s: the names are %s", name, strings.Join(slices.Sorted(maps.Keys(all)), ", "))
	}
	scheme := cmp.Or(c.Scheme, in.Scheme())
	if len(in.Start()) == 0 { // any version finds as little
		scheme = cmp.Or(scheme, named.schemes()[0])
	}
	if text := cmp.Or(named.Texts[scheme], named.Texts[anyScheme]); text != "" {
		return &version{name, text, cmp.Or(named.Heads[scheme], named.Heads[anyScheme]), named.Columns}, nil
	}
	known := strings.Join(named.schemes(), ", ")
	if scheme == "" {
		return nil, usage.Errorf("the corpus's tags are of no known scheme: --scheme chooses a version of @%s, from %s", name, known)
	}
	return nil, usage.Errorf("@%s has no version for the scheme %s, only for %s", name, scheme, known)
}

// load returns the built-in queries, and those of the user's file in their place.
func (c Choice) load() (map[string]Named, error) {
	all, err := decodeNamed(configs.Queries)
	if err != nil || c.Named == "" {
		return all, err
	}
	text, err := textfile.Read(c.Named)
	if err != nil {
		return nil, err
	}
	own, err := decodeNamed(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Named, err)
	}
	maps.Copy(all, own)
	return all, nil
}

func decodeNamed(text string) (map[string]Named, error) {
	var tables map[string]map[string]toml.Primitive
	file, err := toml.Decode(text, &tables)
	if err != nil {
		return nil, err
	}
	all := map[string]Named{}
	for _, name := range slices.Sorted(maps.Keys(tables)) {
		named := Named{Name: name, Texts: map[string]string{}}
		for key, value := range tables[name] {
			var text string
			switch {
			case key == "about":
				err = file.PrimitiveDecode(value, &named.About)
			case key == "heads" && file.Type(name, key) == "String":
				err = file.PrimitiveDecode(value, &text)
				named.Heads = map[string]string{anyScheme: text}
			case key == "heads":
				err = file.PrimitiveDecode(value, &named.Heads)
			case key == "columns":
				err = file.PrimitiveDecode(value, &named.Columns)
			default:
				err = file.PrimitiveDecode(value, &text)
				named.Texts[key] = text
			}
			if err != nil {
				return nil, err
			}
		}
		if len(named.Texts) == 0 {
			return nil, fmt.Errorf("%s must be a table with a text under %q or under a scheme's name", name, anyScheme)
		}
		all[name] = named
	}
	return all, nil
}

// All returns the named queries that c can choose from, by name.
func All(c Choice) ([]Named, error) {
	all, err := c.load()
	return slices.SortedFunc(maps.Values(all), func(a, b Named) int { return strings.Compare(a.Name, b.Name) }), err
}

// List prints the named queries, or the text of the one that c names.
func List(w io.Writer, c Choice) error {
	all, err := All(c)
	if err != nil {
		return err
	}
	if c.Text != "" {
		return show(w, all, strings.TrimPrefix(c.Text, "@"))
	}
	table := &texttable.Table{Header: []string{"query", "schemes", "finds"}, Names: 3}
	for _, named := range all {
		schemes := named.schemes()
		if named.Texts[anyScheme] != "" {
			schemes = []string{"any"}
		}
		table.Add("@"+named.Name, strings.Join(schemes, ", "), named.About)
	}
	return report.Print(w, table)
}

func show(w io.Writer, all []Named, name string) error {
	i := slices.IndexFunc(all, func(n Named) bool { return n.Name == name })
	if i < 0 {
		return usage.Errorf("there is no query @%s", name)
	}
	var text strings.Builder
	for _, scheme := range all[i].schemes() {
		fmt.Fprintf(&text, "%s:\n%s\n", scheme, strings.TrimSpace(all[i].Texts[scheme]))
		if heads := cmp.Or(all[i].Heads[scheme], all[i].Heads[anyScheme]); heads != "" {
			fmt.Fprintf(&text, "// by the head rules %s\n", heads)
		}
		text.WriteString("\n")
	}
	if len(all[i].Columns) > 0 {
		fmt.Fprintf(&text, "columns: %s\n", strings.Join(all[i].Columns, ", "))
	}
	_, err := io.WriteString(w, text.String())
	return err
}
