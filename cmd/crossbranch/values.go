package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addChoice adds a flag that takes one of choices, and completes them.
func addChoice(command *cobra.Command, flags *pflag.FlagSet, value *string, name, help string, choices ...string) {
	flags.Var(choice{value, choices}, name, help+": "+strings.Join(choices, ", "))
	completeWith(command, name, choices...)
}

// completeWith has the shell offer words as the values of a flag.
func completeWith(command *cobra.Command, flag string, words ...string) {
	cobra.CheckErr(command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

type choice struct {
	value   *string
	choices []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "NAME" }

func (c choice) Set(text string) error {
	if !slices.Contains(c.choices, text) {
		return fmt.Errorf("choose from %s", strings.Join(c.choices, ", "))
	}
	*c.value = text
	return nil
}

// atLeast is a flag's value that is a whole number with a lower limit.
func atLeast(least int, value *int) pflag.Value { return count{value, least} }

type count struct {
	value *int
	least int
}

func (c count) String() string { return strconv.Itoa(*c.value) }
func (c count) Type() string   { return "N" }

func (c count) Set(text string) error {
	n, err := strconv.Atoi(text)
	if err != nil || n < c.least {
		return fmt.Errorf("want a whole number, at least %d", c.least)
	}
	*c.value = n
	return nil
}

// someInputs checks that a command has at least one argument.
func someInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("no input: name a file, a folder or - for standard input")
	}
	return nil
}
