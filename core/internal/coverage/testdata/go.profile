mode: set
example.com/shop/calc/calc.go:3.24,5.2 1 1
example.com/shop/calc/calc.go:7.22,9.2 1 0
example.com/shop/calc/calc.go:11.24,11.40 1 1
example.com/shop/calc/calc.go:12.24,12.40 1 0
example.com/shop/shop/idle.go:3.17,5.2 1 0
