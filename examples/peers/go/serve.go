package triggers

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const handlerBound = time.Second

// Serve answers until ctx ends, with a goroutine and a deadline for each request.
func (s *Service) Serve(ctx context.Context, url string) error {
	if s.refusals != nil {
		return s.refusals
	}
	conn, err := nats.Connect(url, nats.MaxReconnects(-1))
	if err != nil {
		return err
	}
	defer conn.Close()

	var running sync.WaitGroup
	var subscriptions []*nats.Subscription
	for name, answer := range s.answerers {
		subject := fmt.Sprintf("triggers.v2.service.%s.lookup.%s", s.manifest.Service, name)
		group := fmt.Sprintf("triggers-sdk-lookup-%s-%s", s.manifest.Service, name)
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
	fmt.Printf("serving %s\n", s.manifest.Service)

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
