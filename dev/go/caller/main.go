// Calls the presence lookup as a Go engine would, and prints the calls a second.
//
//	go-caller URL IN_FLIGHT MILLISECONDS
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
)

type request struct {
	Params map[string]any `json:"params"`
}

type reply struct {
	Found  *bool          `json:"found"`
	Fields map[string]any `json:"fields"`
	Error  string         `json:"error"`
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// call has no breaker, budget, pin or metric, so it does less than the Rust node.
func call(conn *nats.Conn, record map[string]any) {
	params := map[string]any{"player_id": record["player_id"], "tenant_id": record["tenant_id"]}
	body := must(json.Marshal(request{params}))
	message := must(conn.Request("triggers.v2.service.players.lookup.presence", body, time.Second))
	var answer reply
	err := json.Unmarshal(message.Data, &answer)
	if err != nil || answer.Found == nil || !*answer.Found {
		log.Fatalf("unexpected reply %s", message.Data)
	}
	record["presence_is_active"] = answer.Fields["is_active"].(bool)
	record["presence_last_site"] = answer.Fields["last_site"].(string)
}

func main() {
	conn := must(nats.Connect(os.Args[1]))
	inFlight, millis := must(strconv.Atoi(os.Args[2])), must(strconv.Atoi(os.Args[3]))

	var calls atomic.Int64
	var callers sync.WaitGroup
	start := time.Now()
	for i := 0; i < inFlight; i++ {
		callers.Add(1)
		go func() {
			defer callers.Done()
			record := map[string]any{"player_id": "ada", "tenant_id": "eu"}
			for time.Since(start) < time.Duration(millis)*time.Millisecond {
				call(conn, record)
				calls.Add(1)
			}
		}()
	}
	callers.Wait()
	fmt.Println(float64(calls.Load()) / time.Since(start).Seconds())
}
