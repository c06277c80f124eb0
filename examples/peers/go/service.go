// Package triggers declares and serves lookups, as the contract describes the Go SDK. It is written
// from the contract, for tests; it is not that SDK.
package triggers

import (
	"context"
	"errors"
	"fmt"
	"log"
	"reflect"
)

// Manifest is what a service advertises.
type Manifest struct {
	Service        string        `json:"service"`
	SupportsNodes  []string      `json:"supports_nodes"`
	RuntimeLookups []Declaration `json:"runtime_lookups,omitempty"`
}

// Service is a named set of lookups.
type Service struct {
	manifest  Manifest
	refusals  error
	answerers map[string]func(context.Context, []byte) reply
}

type reply struct {
	Found  *bool  `json:"found,omitempty"`
	Fields any    `json:"fields,omitempty"`
	Error  string `json:"error,omitempty"`
}

// NewService starts a service with no lookups.
func NewService(name string) *Service {
	return &Service{
		manifest:  Manifest{Service: name, SupportsNodes: []string{"lookup"}},
		answerers: map[string]func(context.Context, []byte) reply{},
	}
}

// Manifest fails with every registration that was refused.
func (s *Service) Manifest() (Manifest, error) {
	return s.manifest, s.refusals
}

// Lookup registers a handler, and derives its declaration from P and R. A refusal is quiet here,
// and loud in Manifest and Serve.
func Lookup[P, R any](s *Service, name string, handler func(context.Context, P) (bool, R, error)) {
	params, paramsErr := deriveParams(reflect.TypeFor[P]())
	results, resultErr := deriveResult(reflect.TypeFor[R]())
	if err := errors.Join(paramsErr, resultErr); err != nil {
		s.refusals = errors.Join(s.refusals, fmt.Errorf("lookup %q: %w", name, err))
		return
	}
	declaration := Declaration{name, declared(params), declared(results)}
	s.manifest.RuntimeLookups = append(s.manifest.RuntimeLookups, declaration)

	decode, encode := decoder[P](params), encoder[R](results)
	s.answerers[name] = func(ctx context.Context, body []byte) reply {
		decoded, err := decode(body)
		if err != nil {
			return reply{Error: err.Error()}
		}
		found, result, err := handler(ctx, decoded)
		switch {
		case err != nil:
			log.Printf("%s: %v", name, err)
			return reply{Error: "the handler failed"}
		case found:
			return reply{Found: &found, Fields: encode(result)}
		default:
			return reply{Found: &found}
		}
	}
}

func declared(fields []field) []InputField {
	list := []InputField{}
	for _, f := range fields {
		list = append(list, f.InputField)
	}
	return list
}
