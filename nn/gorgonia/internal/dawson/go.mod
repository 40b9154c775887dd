module gorgonia.org/dawson

go 1.26.0
