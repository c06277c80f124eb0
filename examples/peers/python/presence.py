"""The presence service."""

from pydantic import BaseModel

from triggers import Service

service = Service("players")


class PresenceParams(BaseModel):
    player_id: str
    tenant_id: str


class PresenceResult(BaseModel):
    is_active: bool
    last_site: str | None = None


UNKNOWN = PresenceResult(is_active=False)
PLAYERS = {
    ("ada", "eu"): PresenceResult(is_active=True, last_site="lobby"),
    ("bob", "eu"): PresenceResult(is_active=False),
}


@service.lookup("presence")
async def presence(params: PresenceParams) -> tuple[bool, PresenceResult]:
    key = (params.player_id, params.tenant_id)
    return key in PLAYERS, PLAYERS.get(key, UNKNOWN)
