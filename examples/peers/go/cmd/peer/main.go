// The example services in Go. This peer is written from the contract; it is not the Go SDK.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/signal"
	"syscall"

	"example.com/triggers"
)

const usage = "usage: peer presence|conformance --manifest | --serve URL"

func main() {
	services := map[string]func() *triggers.Service{
		"presence":    presenceService,
		"conformance": conformanceService,
	}
	args := os.Args[1:]
	if len(args) < 2 || services[args[0]] == nil {
		log.Fatal(usage)
	}
	s := services[args[0]]()

	var err error
	switch {
	case len(args) == 2 && args[1] == "--manifest":
		err = printManifest(s)
	case len(args) == 3 && args[1] == "--serve":
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		err = s.Serve(ctx, args[2])
	default:
		log.Fatal(usage)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func printManifest(s *triggers.Service) error {
	manifest, err := s.Manifest()
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(manifest)
}
