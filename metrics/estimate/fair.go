package estimate

import (
	"math"
	"slices"
)

// Differ reports whether the chosen items have higher or lower values than the rest,
// beyond what chance gives once in 200 times. It is Wilcoxon's rank-sum test.
func Differ(values []float64, chosen []bool) bool {
	const critical = 2.81
	sorted, n := slices.Sorted(slices.Values(values)), float64(len(values))
	var count, sum, square float64
	for i, value := range values {
		below, _ := slices.BinarySearch(sorted, value)
		upTo, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		rank := float64(below+upTo)/2 - n/2 // 0 on average
		if square += rank * rank; chosen[i] {
			count, sum = count+1, sum+rank
		}
	}
	return sum*sum > critical*critical*square*count*(n-count)/(n*max(n-1, 1))+1e-9
}
