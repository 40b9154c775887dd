// Package dawson has the two comparisons that gorgonia imports by that name.
package dawson

import "math"

// CloseF32 reports whether two numbers agree to about five digits.
func CloseF32(a, b float32) bool { return within(float64(a), float64(b), 1e-5) }

// CloseF64 reports whether two numbers agree to about fourteen digits.
func CloseF64(a, b float64) bool { return within(a, b, 1e-14) }

func within(a, b, tolerance float64) bool {
	return a == b || math.Abs(a-b) <= tolerance*max(1, math.Abs(a), math.Abs(b))
}
