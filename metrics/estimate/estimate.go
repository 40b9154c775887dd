// Package estimate turns counts into figures that can be published: shares and
// rates with intervals, and counts that a judged sample has corrected. It knows no
// trees. docs/counts.md has the method.
package estimate

import "math"

// An Interval is an estimate, and the bounds of its 95% confidence interval.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Scaled returns the interval in another unit.
func (i Interval) Scaled(factor float64) Interval {
	return Interval{i.Value * factor, i.Low * factor, i.High * factor}
}

// z is the normal quantile of a 95% interval.
const z = 1.959963984540054

// studentQuantile is its like for an estimated variance, by Fisher's expansion,
// which is within 0.2% from three degrees of freedom on.
func studentQuantile(degrees int) float64 {
	if exact := []float64{12.706, 4.303}; degrees <= len(exact) {
		return exact[degrees-1]
	}
	n, zz := float64(degrees), z*z
	terms := []float64{
		(zz + 1) / 4,
		((5*zz+16)*zz + 3) / 96,
		(((3*zz+19)*zz+17)*zz - 15) / 384,
		((((79*zz+776)*zz+1482)*zz-1920)*zz - 945) / 92160,
	}
	return z * (1 + (terms[0]+(terms[1]+(terms[2]+terms[3]/n)/n)/n)/n)
}

// wilson is the interval of a proportion among so many independent cases.
func wilson(p, cases float64) Interval {
	k := z * z / cases
	centre, half := (p+k/2)/(1+k), math.Sqrt(k*p*(1-p)+k*k/4)/(1+k)
	return Interval{Value: p, Low: min(max(centre-half, 0), p), High: max(min(centre+half, 1), p)}
}
