package headrules

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/tree"
)

// maxRules bounds one label's rules, which "like" can double with every line.
const maxRules = 1000

// Parse reads head rules in disco-dop's format, and names the scheme name.
//
// A line is "LABEL DIRECTION CHILD CHILD …" in any letter case, and % starts a
// comment. A child with the function HD is the head. Otherwise the label's rules
// are tried in order: left, right, left-to-right and right-to-left look for each
// listed label in turn, leftdis and rightdis take the first child with any of
// them, and like borrows the rules of another label. If none applies, the head
// is the first child that is not punctuation, in the last rule's direction.
func Parse(name string, r io.Reader) (*tree.HeadRules, error) {
	rules, err := parseTable(name, transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return nil, err
	}
	return tree.NewHeadRules(name, rules.byFunctionFirst), nil
}

func parseTable(name string, r io.Reader) (table, error) {
	rules := table{}
	lines := bufio.NewScanner(r)
	for number := 1; lines.Scan(); number++ {
		for line := range strings.SplitSeq(lines.Text(), "\r") {
			line, _, _ = strings.Cut(line, "%")
			if err := rules.add(strings.Fields(strings.ToUpper(line))); err != nil {
				return nil, &formats.Error{Source: name, Line: number, Err: err}
			}
		}
	}
	if err := lines.Err(); err != nil {
		return nil, &formats.Error{Source: name, Err: fmt.Errorf("reading head rules: %w", err)}
	}
	if len(rules) == 0 {
		return nil, &formats.Error{Source: name, Err: errors.New("the file has no head rules")}
	}
	return rules, nil
}

// add takes in the fields of one line.
func (t table) add(fields []string) error {
	if len(fields) == 0 {
		return nil
	}
	if len(fields) == 1 {
		return fmt.Errorf("%.40q has no direction: a head rule is LABEL DIRECTION CHILD CHILD …", fields[0])
	}
	label, direction, children := fields[0], fields[1], fields[2:]
	switch direction {
	case "LEFT", "LEFT-TO-RIGHT", "LEFTDIS", "RIGHT", "RIGHT-TO-LEFT", "RIGHTDIS":
		t[label] = append(t[label], rule{
			fromRight: strings.HasPrefix(direction, "RIGHT"),
			anyLabel:  strings.HasSuffix(direction, "DIS"),
			labels:    children,
		})
	case "LIKE":
		if len(children) != 1 || t[children[0]] == nil {
			return errors.New(`"like" needs one label whose rules stand earlier in the file`)
		}
		t[label] = slices.Concat(t[label], t[children[0]])
	default:
		return fmt.Errorf("%.40q is not a direction (left, right, left-to-right, right-to-left, leftdis, rightdis, like)",
			strings.ToLower(direction))
	}
	if len(t[label]) > maxRules {
		return fmt.Errorf("%.40q is past the limit of %d rules for a label", label, maxRules)
	}
	return nil
}
