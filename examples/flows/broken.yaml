# Misspells a param, and uses a result on the branch where there is none.
nodes:
  - {id: login, kind: source, fields: {player_id: string, tenant_id: string}}
  - id: check
    kind: lookup
    service: players
    lookup: presence
    lookup_ref: presence
    params:
      player_id: {field: player_id}
      tenantid: {field: tenant_id}
  - {id: mail, kind: action, inputs: {site: {field: presence_last_site}}}
edges:
  - {source: login, target: check}
  - {source: check, source_port: failed, target: mail}
