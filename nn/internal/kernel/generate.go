package kernel

// This file has no build constraint, so that any machine generates for arm64.

//go:generate go run -C generate ./neon -out ../vector_arm64.s -stubs ../vector_arm64.go
