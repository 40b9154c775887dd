// Package examples shows how a Go program uses crossbranch: it parses a text,
// walks the trees, and puts a stage of its own into a pipeline. It has no API.
package examples
