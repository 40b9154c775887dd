package cpus

import (
	"runtime"
	"testing"
)

func TestASchedulerCanOnlyLowerTheCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for _, name := range grants {
		t.Setenv(name, "")
	}
	for value, want := range map[string]int{"": 8, "3": 3, "64": 8, "0": 8, "many": 8} {
		t.Setenv("SLURM_CPUS_PER_TASK", value)
		if got := Granted(); got != want {
			t.Errorf("SLURM_CPUS_PER_TASK=%q gives %d, want %d", value, got, want)
		}
	}
}
