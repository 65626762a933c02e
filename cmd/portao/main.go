// Command portao is a hook that keeps a coding agent from ending its turn on code that nobody ran.
package main

import "github.com/portao-gate/portao/hosts/native/command"

func main() { command.Main() }
