package main

import (
	"context"

	"example.com/triggers"
)

// register connects the suite to your SDK. It registers the handler with a new service, and
// returns a function that builds that service's manifest, as a value that marshals to its JSON.
//
// `triggers parity suite` keeps your edits to this file.
func register[P, R any](handler func(context.Context, P) (bool, R, error)) func() (any, error) {
	svc := triggers.NewService("suite")
	triggers.Lookup(svc, "case", handler)
	return func() (any, error) { return svc.Manifest() }
}
