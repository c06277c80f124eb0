name: purchase
description: Credit a sale, and tell the member when a reward is within reach.
nodes:
  - id: sale
    kind: source
    fields: {sale_id: string, member_id: string, amount: string, paid_at: string}
  - id: earn
    kind: lookup
    service: loyalty
    lookup: earn
    lookup_ref: receipt
    params:
      idempotency_key: {field: sale_id}
      member_id: {field: member_id}
      amount: {field: amount}
      paid_at: {field: paid_at}
  - id: best
    kind: lookup
    service: loyalty
    lookup: best_reward
    lookup_ref: reward
    params:
      member_id: {field: member_id}
  - id: notify
    kind: action
    inputs:
      balance: {field: receipt_balance}
      reward: {field: reward_sku}
  # A failed call may still have written; the sale's id makes it safe to send again.
  - id: review
    kind: action
    inputs:
      sale_id: {field: sale_id}
edges:
  - {source: sale, target: earn}
  - {source: earn, target: best}
  - {source: earn, source_port: failed, target: review}
  - {source: best, target: notify}
