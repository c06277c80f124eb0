package main

import (
	"context"

	"example.com/triggers"
)

type presenceParams struct {
	PlayerID string `json:"player_id"`
	TenantID string `json:"tenant_id"`
}

type presenceResult struct {
	IsActive bool    `json:"is_active"`
	LastSite *string `json:"last_site,omitempty"`
}

func presenceService() *triggers.Service {
	site := "lobby"
	players := map[presenceParams]presenceResult{
		{"ada", "eu"}: {IsActive: true, LastSite: &site},
		{"bob", "eu"}: {IsActive: false},
	}
	s := triggers.NewService("players")
	triggers.Lookup(s, "presence",
		func(_ context.Context, p presenceParams) (bool, presenceResult, error) {
			result, found := players[p]
			return found, result, nil
		})
	return s
}
