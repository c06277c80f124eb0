# Greets a player who is online, and mails one who cannot be looked up.
nodes:
  - {id: login, kind: source, fields: {player_id: string, tenant_id: string}}
  - id: check
    kind: lookup
    service: players
    lookup: presence
    lookup_ref: presence
    params:
      player_id: {field: player_id}
      tenant_id: {cel: '"eu"'}
  - {id: online, kind: condition, cel: presence_is_active}
  - {id: label, kind: mapping, outputs: {greeting: {cel: '"hi " + player_id'}}}
  - {id: notify, kind: action, inputs: {text: {field: greeting}}}
  - {id: mail, kind: action, inputs: {to: {field: player_id}}}
edges:
  - {source: login, target: check}
  - {source: check, target: online}
  - {source: check, source_port: failed, target: mail}
  - {source: online, target: label}
  - {source: label, target: notify}
