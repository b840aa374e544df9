// goNEAT behind the protocol. The argument is its distance method: linear or fast.
// Its operators are private, so the other files here are built into its package genetics.
package main

import (
	"os"

	"github.com/yaricom/goNEAT/v4/neat/genetics"
)

func main() { genetics.Serve(os.Args[1]) }
