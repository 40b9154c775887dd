package main

import (
	"flag"
	"fmt"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crossbranch/crossbranch/stages"
)

var updateManual = flag.Bool("update-manual", false, "write the generated pages of the manual")

const (
	repository = "../.."
	regenerate = "go test ./cmd/crossbranch -run GeneratedPages -update-manual"
)

// A section of a generated page is a package's comment.
type section struct{ title, folder string }

var pagesFromComments = []struct {
	file, title string
	sections    []section
}{
	{"formats-treebanks.md", "Treebank formats", []section{
		{"export", "formats/export"}, {"tigerxml", "formats/tigerxml"}, {"alpino", "formats/alpino"}, {"conllu", "formats/conllu"},
		{"discbracket", "formats/discbracket"}, {"bracket", "formats/bracket"}, {"Head rules", "formats/headrules"},
	}},
	{"formats-words.md", "Formats of words", []section{
		{"Raw text", "formats/text"}, {"tokens", "formats/tokens"}, {"tagged", "formats/tagged"}, {"vertical", "formats/vertical"},
		{"Predicted tags", "formats/tags"}, {"Word vectors", "formats/vectors"}, {"Escapes", "formats/internal/escape"},
	}},
	{"formats-documents.md", "Formats of documents and tables", []section{{"Documents", "formats/documents"}, {"Tables", "formats/table"}}},
	{"formats-folders.md", "Folders", []section{{"Folders and archives as input", "stages/internal/inputs"}, {"Data sets", "stages/internal/dataset"}}},
	{"outputs.md", "The files of stats, eval and experiment", []section{
		{"stats and oracle", "stages/internal/stats"}, {"eval", "stages/internal/eval"}, {"experiment", "stages/internal/experiment"},
	}},
}

func TestGeneratedPagesAreCurrent(t *testing.T) {
	checkPage(t, "commands.md", "the commands' definitions", commandsPage())
	for _, page := range pagesFromComments {
		text := "# " + page.title + "\n"
		for _, s := range page.sections {
			text += fmt.Sprintf("\n## %s\n\n%s", s.title, packageComment(t, s.folder))
		}
		checkPage(t, page.file, "the packages' comments", text)
	}
}

func checkPage(t *testing.T, file, origin, text string) {
	t.Helper()
	path := filepath.Join(repository, "docs", file)
	text = fmt.Sprintf("*Generated from %s by `%s`.*\n\n%s", origin, regenerate, text)
	if *updateManual {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if stored := manualPage(t, "docs/"+file); stored != text {
		t.Errorf("docs/%s is not current: run %s", file, regenerate)
	}
}

func manualPage(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(repository, name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func packageComment(t *testing.T, folder string) string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(repository, folder, "doc.go"), nil, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	text := strings.Replace(file.Doc.Text(), "Package "+file.Name.Name, "crossbranch", 1)
	printer := comment.Printer{HeadingID: func(*comment.Heading) string { return "" }}
	return string(printer.Markdown(new(comment.Parser).Parse(text)))
}

// A flagGroup is flags that mean the same in several commands, and are listed once.
type flagGroup struct {
	title string
	add   func(*cobra.Command)
}

var flagGroups = []flagGroup{
	{"Input", func(c *cobra.Command) { addInputFlags(c, new(stages.Input)) }},
	{"Raw text", func(c *cobra.Command) { addTextFlags(c, new(stages.Input), "the model's") }},
	{"Selection", func(c *cobra.Command) { addSelectionFlags(c, new(stages.Transforms)) }},
	{"Data sets", func(c *cobra.Command) { addDataSetFlags(c, new(stages.Input), new(stages.Output)) }},
}

func (g flagGroup) rows() []string {
	var command cobra.Command
	g.add(&command)
	return flagRows(command.Flags())
}

func commandsPage() string {
	job := &stages.Job{Models: builtInModels}
	root := newRootCommand(job, &logOptions{format: "console"})
	root.AddCommand(newBrowseCommand(job), newServeCommand(job))

	var page strings.Builder
	fmt.Fprintf(&page, "# Commands\n\n%s\n\n| command | |\n| --- | --- |\n", asMarkdown(root.Long))
	for _, command := range root.Commands() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s |\n", command.Name(), asMarkdown(command.Short))
	}
	page.WriteString("| `completion SHELL` | Print a script that completes commands and flags in bash, zsh, fish or powershell |\n")
	page.WriteString("\nEvery command takes these flags:\n" + flagTable(flagRows(root.PersistentFlags())))
	for _, command := range root.Commands() {
		page.WriteString(commandSection(command))
	}
	page.WriteString("\n## Shared flags\n")
	for _, group := range flagGroups {
		fmt.Fprintf(&page, "\n### %s\n%s", group.title, flagTable(group.rows()))
	}
	return page.String()
}

func commandSection(command *cobra.Command) string {
	text := fmt.Sprintf("\n## %s\n\n`crossbranch %s`\n\n%s\n", command.Name(), command.Use, asMarkdown(command.Long))
	if command.Example != "" {
		text += "\n```sh" + strings.ReplaceAll("\n"+command.Example, "\n  ", "\n") + "\n```\n"
	}
	rows := flagRows(command.Flags())
	var shared []string
	for _, group := range flagGroups {
		common := group.rows()
		own := slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return slices.Contains(common, row) })
		if len(own)+len(common) == len(rows) {
			rows, shared = own, append(shared, fmt.Sprintf("[%s](#%s)", strings.ToLower(group.title), anchor(group.title)))
		}
	}
	text += flagTable(rows)
	if len(shared) > 0 {
		text += "\nIt also takes the flags for " + strings.Join(shared, ", ") + ".\n"
	}
	return text
}

func flagRows(flags *pflag.FlagSet) (rows []string) {
	flags.SortFlags = false
	flags.VisitAll(func(f *pflag.Flag) {
		if f.Hidden {
			return
		}
		argument, meaning := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + argument)
		if f.Shorthand != "" {
			name = "-" + f.Shorthand + ", " + name
		}
		if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
			meaning += " (default: " + f.DefValue + ")"
		}
		rows = append(rows, strings.ReplaceAll("`"+name+"`", "|", `\|`)+" | "+asMarkdown(meaning))
	})
	return rows
}

func flagTable(rows []string) string {
	if len(rows) == 0 {
		return ""
	}
	return "\n| flag | meaning |\n| --- | --- |\n| " + strings.Join(rows, " |\n| ") + " |\n"
}

// asMarkdown keeps a help text from being read as markup.
func asMarkdown(help string) string {
	return strings.NewReplacer("|", `\|`, "<", `\<`, "*", `\*`, "_", `\_`, "[", `\[`, "\n-", "\n\\-", "\n#", "\n\\#").Replace(help)
}
