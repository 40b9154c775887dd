package main

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)^```.*?^```")
	codeSpan     = regexp.MustCompile("`[^`\n]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	pageCited    = regexp.MustCompile(`docs/[a-z-]+\.md`)
)

// anchor is GitHub's name for a heading.
func anchor(title string) string {
	return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

func anchors(page string) (names []string) {
	seen := map[string]int{}
	for _, match := range heading.FindAllStringSubmatch(codeBlock.ReplaceAllString(page, ""), -1) {
		name := anchor(match[1])
		if seen[name]++; seen[name] > 1 {
			name += "-" + strconv.Itoa(seen[name]-1)
		}
		names = append(names, name)
	}
	return names
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	files := os.DirFS(repository)
	pages, _ := fs.Glob(files, "docs/*.md")
	linked := map[string]bool{}
	for _, page := range append(pages, "README.md") {
		prose := codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(manualPage(t, page), ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, fragment, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			linked[target] = linked[target] || page == "README.md"
			if _, err := fs.Stat(files, target); err != nil {
				t.Errorf("%s links to %s, which is not there", page, link[1])
			} else if fragment != "" && !slices.Contains(anchors(manualPage(t, target)), fragment) {
				t.Errorf("%s links to %s, but there is no such heading", page, link[1])
			}
		}
	}
	for _, page := range pages {
		if !linked[page] {
			t.Errorf("the README does not link to %s", page)
		}
	}
}

func TestEveryPageThatTheCodeCitesIsThere(t *testing.T) {
	files := os.DirFS(repository)
	err := fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !slices.Contains([]string{".go", ".py", ".sh", ".toml", ".js"}, path.Ext(name)) || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		for _, page := range pageCited.FindAllString(manualPage(t, name), -1) {
			if _, err := fs.Stat(files, page); err != nil {
				t.Errorf("%s cites %s, which is not there", name, page)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
