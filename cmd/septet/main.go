// Septet reviews AI agents: the changes that go in, and the conversations that come out.
package main

import (
	"os"

	"github.com/septet/septet/internal/ui/cli"
)

func main() { os.Exit(cli.Main()) }
