// Package configs holds the data that is built into crossbranch:
// hyper-parameters, experiments, evaluation parameters, head rules and language
// data. The packages that use a file interpret it.
package configs
