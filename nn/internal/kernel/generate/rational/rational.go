// Package rational has the approximation of tanh that both generators use.
package rational

import "math"

// Tanh returns the terms, lowest first, of polynomials in v² such that
// v·odd/even is within 2e-4 of tanh(scale·v), once v is clamped to ±limit. They
// are a minimax fit.
func Tanh(scale float64) (limit float64, odd, even [3]float64) {
	odd = [3]float64{0.999880744, 0.103035479, 0.000694746986}
	even = [3]float64{1, 0.435999677, 0.0130353188}
	for n := range odd {
		odd[n] *= math.Pow(scale, float64(2*n+1))
		even[n] *= math.Pow(scale, float64(2*n))
	}
	return 4.6 / scale, odd, even
}
