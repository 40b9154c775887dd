// Crossbranch parses text into trees with discontinuous constituents, and
// trains, scores, converts and draws such trees. Run "crossbranch --help".
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/internal/version"
	"github.com/crossbranch/crossbranch/stages"
)

// commands are in the order that --help lists them.
var commands = []func(*stages.Job) *cobra.Command{
	newParseCommand,
	newTrainCommand,
	newSearchCommand,
	newIndexCommand,
	newEvalCommand,
	newOracleCommand,
	newStatsCommand,
	newConvertCommand,
	newDrawCommand,
	newExperimentCommand,
	newInfoCommand,
	newModelsCommand,
}

// The exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

func main() { os.Exit(run(untilSignal(), os.Args[1:], os.Stdout, os.Stderr)) }

// untilSignal returns a context that the first signal cancels. A second kills, and
// so does the time, if a command is held where it cannot look at the context.
func untilSignal() context.Context {
	received := make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(received, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	go func() {
		cause := fmt.Errorf("stopped by a signal (%v)", <-received)
		signal.Stop(received)
		cancel(cause)
		time.Sleep(graceFor(os.Args[1:]))
		time.AfterFunc(time.Second, func() { os.Exit(exitInterrupted) }) // standard error may be what holds it
		fmt.Fprintln(os.Stderr, "crossbranch:", cause)
		os.Exit(exitInterrupted)
	}()
	return ctx
}

// graceFor is how long a command has to stop. Only some have work to save, and all
// that they write survives a kill.
func graceFor(args []string) time.Duration {
	if slices.Contains(args, "train") || slices.Contains(args, "experiment") {
		return 2 * time.Minute
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasSuffix(filepath.ToSlash(arg), "/") }) {
		return 20 * time.Second // it may have a data set's part to finish
	}
	return 2 * time.Second
}

// run carries out a command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	job := &stages.Job{Stdout: stdout, Models: builtInModels}
	logging := logOptions{format: "console"}
	root := newRootCommand(job, &logging)
	root.AddCommand(newBrowseCommand(job), newServeCommand(job)) // serve carries out neither
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	command, started, err := execute(ctx, root, func() { logging.apply(job, stderr) })
	logging.apply(job, stderr)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		job.Log.Error().Msg(usage.WithFlags(err))
		return exitInterrupted
	case !started || usage.Is(err):
		job.Log.Error().Msgf("%s (see %s --help)", strings.TrimSpace(usage.WithFlags(err)), command.CommandPath())
		return exitUsage
	default:
		job.Log.Error().Msg(usage.WithFlags(err))
		return exitFailed
	}
}

// execute calls prepare when root has read the flags, and then runs the command.
// What is rejected before a command has started is wrong usage.
func execute(ctx context.Context, root *cobra.Command, prepare func()) (command *cobra.Command, started bool, err error) {
	for _, command := range root.Commands() {
		runCommand := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			started = true
			prepare()
			return runCommand(command, args)
		}
	}
	command, err = root.ExecuteContextC(ctx)
	return command, started, err
}

func init() { cobra.EnableCommandSorting = false }

func newRootCommand(job *stages.Job, logging *logOptions) *cobra.Command {
	root := &cobra.Command{
		Use:   "crossbranch",
		Short: "Discontinuous constituency parsing",
		Long: `crossbranch parses text into phrase-structure trees whose branches may cross.

An input is a file, a folder, an archive or - for standard input, plain or
compressed, in a format that is recognised from its content. Results go to
standard output or to -o, logs to standard error. The exit status is 0 for done,
1 for failed, 2 for wrong usage and 130 for interrupted.`,
		Example: `  echo "Wat heeft zij gisteren gezegd?" | crossbranch parse -
  crossbranch parse novel.txt -o novel.parquet
  crossbranch train train.export --dev dev.export -o my.model
  crossbranch eval gold.export parses.export`,
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	flags := root.PersistentFlags()
	flags.VarP(atLeast(1, &job.Workers), "workers", "j", "use `N` workers (default: every CPU granted)")
	flags.BoolVarP(&logging.quiet, "quiet", "q", false, "log only warnings and errors")
	addChoice(root, flags, &logging.format, "log-format", "how to log", "console", "json")
	for _, newCommand := range commands {
		command := newCommand(job)
		command.Flags().SortFlags = false
		root.AddCommand(command)
	}
	return root
}
