package metrics

import "math"

// Moments keep the mean and the spread of a stream of values, by Welford's
// method. The zero value holds none.
type Moments struct {
	count         int64
	mean, squares float64
}

// Add counts in a value.
func (m *Moments) Add(value float64) {
	m.count++
	step := value - m.mean
	m.mean += step / float64(m.count)
	m.squares += step * (value - m.mean)
}

// Count returns the number of values.
func (m *Moments) Count() int64 { return m.count }

// Mean returns the mean, or 0 if there are no values.
func (m *Moments) Mean() float64 { return m.mean }

// SampleSD returns the standard deviation with n - 1 degrees of freedom, or 0
// for fewer than two values.
func (m *Moments) SampleSD() float64 { return math.Sqrt(m.squares / float64(max(m.count-1, 1))) }

// PopulationSD returns the root of the mean squared distance from the mean.
func (m *Moments) PopulationSD() float64 { return math.Sqrt(m.squares / float64(max(m.count, 1))) }
