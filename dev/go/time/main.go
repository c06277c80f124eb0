// Command time says how Go reads each argument as an RFC 3339 time: as seconds and nanoseconds of
// Unix time, or as "refused".
package main

import (
	"fmt"
	"os"
	"time"
)

func main() {
	for _, text := range os.Args[1:] {
		if moment, err := time.Parse(time.RFC3339, text); err == nil {
			fmt.Println(moment.Unix(), moment.Nanosecond())
		} else {
			fmt.Println("refused")
		}
	}
}
