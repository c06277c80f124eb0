// The Go peer, with the handlers that the serving benchmark measures.
package main

import (
	"context"
	"log"
	"os"
	"time"

	"example.com/triggers"
)

type player struct {
	PlayerID string `json:"player_id"`
	TenantID string `json:"tenant_id"`
}

type presence struct {
	IsActive bool    `json:"is_active"`
	LastSite *string `json:"last_site,omitempty"`
}

type query struct {
	player player
	answer chan presence
}

func main() {
	site := "lobby"
	players := map[player]presence{{"ada", "eu"}: {true, &site}}
	database := make(chan query, 1024)
	go func() {
		for q := range database {
			q.answer <- players[q.player]
		}
	}()

	s := triggers.NewService("bench")
	triggers.Lookup(s, "ready", func(_ context.Context, p player) (bool, presence, error) {
		result, found := players[p]
		return found, result, nil
	})
	triggers.Lookup(s, "wait", func(ctx context.Context, p player) (bool, presence, error) {
		q := query{p, make(chan presence, 1)}
		database <- q
		select {
		case result := <-q.answer:
			return true, result, nil
		case <-ctx.Done():
			return false, presence{}, ctx.Err()
		}
	})
	triggers.Lookup(s, "block", func(_ context.Context, p player) (bool, presence, error) {
		time.Sleep(20 * time.Millisecond)
		return true, players[p], nil
	})
	log.Fatal(s.Serve(context.Background(), os.Args[len(os.Args)-1]))
}
