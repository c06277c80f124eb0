package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"reflect"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const handlerBound = time.Second

type reply struct {
	Found  *bool  `json:"found,omitempty"`
	Fields any    `json:"fields,omitempty"`
	Error  string `json:"error,omitempty"`
}

type service struct {
	Name           string        `json:"service"`
	SupportsNodes  []string      `json:"supports_nodes"`
	RuntimeLookups []declaration `json:"runtime_lookups,omitempty"`
	answerers      map[string]func(context.Context, []byte) reply
}

func newService(name string) *service {
	return &service{
		Name:          name,
		SupportsNodes: []string{"lookup"},
		answerers:     map[string]func(context.Context, []byte) reply{},
	}
}

// lookup registers a handler, and derives its declaration from P and R.
func lookup[P, R any](s *service, name string, handler func(context.Context, P) (bool, R, error)) {
	params := fieldsOf[P]()
	s.RuntimeLookups = append(s.RuntimeLookups, declaration{name, params, fieldsOf[R]()})
	decode := decoder[P](params)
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
			return reply{Found: &found, Fields: result}
		default:
			return reply{Found: &found}
		}
	}
}

// decoder reads a request in one pass, into a twin of P whose fields are pointers: a nil one is a
// param that was missing or null.
func decoder[P any](params []inputField) func([]byte) (P, error) {
	pointers := reflect.VisibleFields(reflect.TypeOf(*new(P)))
	for i := range pointers {
		pointers[i].Type = reflect.PointerTo(pointers[i].Type)
	}
	envelope := reflect.StructOf([]reflect.StructField{
		{Name: "Params", Type: reflect.StructOf(pointers), Tag: `json:"params"`},
	})
	return func(body []byte) (decoded P, err error) {
		request := reflect.New(envelope)
		if json.Unmarshal(body, request.Interface()) != nil {
			return decoded, errors.New("the request does not match the declaration")
		}
		read, target := request.Elem().Field(0), reflect.ValueOf(&decoded).Elem()
		for i, param := range params {
			if read.Field(i).IsNil() {
				return decoded, fmt.Errorf("param %q is required", param.Name)
			}
			target.Field(i).Set(read.Field(i).Elem())
		}
		return decoded, nil
	}
}

// serve answers until ctx ends, with a goroutine and a deadline for each request.
func (s *service) serve(ctx context.Context, url string) error {
	conn, err := nats.Connect(url, nats.MaxReconnects(-1))
	if err != nil {
		return err
	}
	defer conn.Close()

	var running sync.WaitGroup
	var subscriptions []*nats.Subscription
	for name, answer := range s.answerers {
		answer := answer
		subject := fmt.Sprintf("triggers.v2.service.%s.lookup.%s", s.Name, name)
		group := fmt.Sprintf("triggers-sdk-lookup-%s-%s", s.Name, name)
		subscription, err := conn.QueueSubscribe(subject, group, func(request *nats.Msg) {
			running.Add(1)
			go func() {
				defer running.Done()
				respond(request, answer)
			}()
		})
		if err != nil {
			return err
		}
		subscriptions = append(subscriptions, subscription)
	}
	if err := conn.Flush(); err != nil {
		return err
	}
	fmt.Printf("serving %s\n", s.Name)

	<-ctx.Done()
	for _, subscription := range subscriptions {
		if err := subscription.Drain(); err != nil {
			return err
		}
		for subscription.IsValid() && conn.IsConnected() {
			time.Sleep(time.Millisecond)
		}
	}
	running.Wait()
	return conn.Flush()
}

func respond(request *nats.Msg, answer func(context.Context, []byte) reply) {
	ctx, cancel := context.WithTimeout(context.Background(), handlerBound)
	defer cancel()
	body, err := json.Marshal(answer(ctx, request.Data))
	if err != nil {
		body = []byte(`{"error":"the result cannot be encoded"}`)
	}
	if err := request.Respond(body); err != nil {
		log.Printf("%s: %v", request.Subject, err)
	}
}
