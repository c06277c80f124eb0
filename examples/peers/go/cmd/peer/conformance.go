package main

import (
	"context"
	"errors"
	"time"

	"example.com/triggers"
)

type scalars struct {
	S string  `json:"s"`
	I int64   `json:"i"`
	D float64 `json:"d"`
	B bool    `json:"b"`
}

type optionalParams struct {
	Present bool `json:"present"`
}

type optionals struct {
	Present bool     `json:"present"`
	S       *string  `json:"s,omitempty"`
	I       *int64   `json:"i,omitempty"`
	D       *float64 `json:"d,omitempty"`
	B       *bool    `json:"b,omitempty"`
}

// numbers has each number under the other's declaration.
type numbers struct {
	I float64 `json:"i" manifest:"type=int"`
	D int64   `json:"d" manifest:"type=double"`
}

type pause struct {
	Ms int64 `json:"ms"`
}

type neverSent struct {
	Never bool `json:"never"`
}

// conformanceService serves the lookups that docs/parity.md specifies.
func conformanceService() *triggers.Service {
	s := triggers.NewService("conformance_go")
	triggers.Lookup(s, "conformance_absent", func(context.Context, struct{}) (bool, neverSent, error) {
		return false, neverSent{}, nil
	})
	triggers.Lookup(s, "conformance_echo", func(_ context.Context, p scalars) (bool, scalars, error) {
		return true, p, nil
	})
	triggers.Lookup(s, "conformance_error", func(context.Context, struct{}) (bool, neverSent, error) {
		return false, neverSent{}, errors.New("conformance-secret")
	})
	triggers.Lookup(s, "conformance_numbers",
		func(_ context.Context, p numbers) (bool, numbers, error) {
			return true, p, nil
		})
	triggers.Lookup(s, "conformance_optional",
		func(_ context.Context, p optionalParams) (bool, optionals, error) {
			if !p.Present {
				return true, optionals{}, nil
			}
			return true, optionals{true, new(string), new(int64), new(float64), new(bool)}, nil
		})
	triggers.Lookup(s, "conformance_sleep", func(ctx context.Context, p pause) (bool, pause, error) {
		timer := time.NewTimer(time.Duration(p.Ms) * time.Millisecond)
		defer timer.Stop()
		select {
		case <-timer.C:
			return true, p, nil
		case <-ctx.Done():
			return false, p, ctx.Err()
		}
	})
	return s
}
