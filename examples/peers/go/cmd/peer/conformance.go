package main

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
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

type renamed struct {
	Origin     string `json:"from"`
	TenantName string
}

type skippedParams struct {
	Note string `json:"-"`
}

type seen struct {
	Seen   string `json:"seen"`
	Secret string `json:"-"`
}

type run struct {
	ID string `json:"id"`
	Ms int64  `json:"ms"`
}

type runs struct {
	Runs int64 `json:"runs"`
}

// declared would send a field that it does not declare, if the SDK let it.
type declared struct {
	Manifest string `json:"manifest"`
	OwnName  bool   `json:"written_name"`
}

func (d declared) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]any{"manifest": d.Manifest, "written_name": true, "extra": true})
}

// conformanceService serves the lookups that docs/parity.md specifies.
func conformanceService() *triggers.Service {
	s := triggers.NewService("conformance_go")
	triggers.Lookup(s, "conformance_absent", func(context.Context, struct{}) (bool, neverSent, error) {
		return false, neverSent{}, nil
	})
	triggers.Lookup(s, "conformance_declared",
		func(context.Context, struct{}) (bool, declared, error) {
			manifest, refusals := s.Manifest()
			text, err := json.Marshal(manifest)
			return true, declared{string(text), true}, errors.Join(refusals, err)
		})
	triggers.Lookup(s, "conformance_echo", func(_ context.Context, p scalars) (bool, scalars, error) {
		return true, p, nil
	})
	triggers.Lookup(s, "conformance_error", func(context.Context, struct{}) (bool, neverSent, error) {
		return false, neverSent{}, errors.New("conformance-secret")
	})
	triggers.Lookup(s, "conformance_fails_once", failsOnce())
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
	triggers.Lookup(s, "conformance_renamed",
		func(_ context.Context, p renamed) (bool, renamed, error) {
			return true, p, nil
		})
	triggers.Lookup(s, "conformance_skipped",
		func(_ context.Context, p skippedParams) (bool, seen, error) {
			return true, seen{p.Note, "conformance-secret"}, nil
		})
	triggers.Lookup(s, "conformance_sleep", func(ctx context.Context, p pause) (bool, pause, error) {
		return true, p, sleep(ctx, p.Ms)
	})
	return s
}

func failsOnce() func(context.Context, run) (bool, runs, error) {
	var lock sync.Mutex
	counts := map[string]int64{}
	return func(ctx context.Context, p run) (bool, runs, error) {
		lock.Lock()
		counts[p.ID]++
		count := counts[p.ID]
		lock.Unlock()
		if count > 1 {
			return true, runs{count}, nil
		}
		return false, runs{}, errors.Join(errors.New("the first run fails"), sleep(ctx, p.Ms))
	}
}

func sleep(ctx context.Context, ms int64) error {
	timer := time.NewTimer(time.Duration(ms) * time.Millisecond)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
