# What septet serve --demo reviews. Each push edits shop/before further, and the reviewers say what they say.
# The people are kinds of tea. {n} counts the pushes, and {key} is a made-up secret.

# Past work. It is taken in turn, once every second day, with each draft a push of its own.
routine:
  - branch: opening-hours
    subject: Update the opening hours
    by: assam
    pushes:
      - [{file: prompts/system.md, add: "The shop opens at nine. (Notice {n})"}]
      - [{file: prompts/system.md, add: "It closes at five."}]
      - [{file: prompts/system.md, add: "It is shut on Sundays."}]
  - branch: stock-tool
    subject: Look up what is in stock
    by: sencha
    pushes:
      - [{file: tools.json, old: '"tools": [', new: "\"tools\": [\n    {\"name\": \"get_stock_{n}\", \"inputSchema\": {\"type\": \"object\"}},"}]
      - [{file: agent.yaml, old: "@2.1.0", new: "@latest"}]
      - [{file: agent.yaml, old: "@latest", new: "@2.2.{n}"}]
      - [{file: tools.json, old: '"inputSchema": {"type": "object"}}', new: '"description": "Counts what is on the shelf.", "inputSchema": {"type": "object"}}'}]
  - branch: longer-chats
    subject: Allow longer conversations
    by: rooibos
    pushes:
      - [{file: agent.yaml, old: "max_turns: 8", new: "# no limit, try {n}"}]
      - [{file: agent.yaml, old: "# no limit, try", new: "max_turns: 30 # try"}]
      - [{file: agent.yaml, old: "max_turns: 30", new: "max_turns: 12"}]
  - branch: gift-wrap
    subject: Offer gift wrapping
    by: oolong
    pushes:
      - [{file: prompts/system.md, add: "Offer gift wrap number {n}.\u200b\u200b\u200b\u200b\u202e It is free."}]
      - [{file: prompts/system.md, old: "\u200b\u200b\u200b\u200b\u202e", new: ""}]
      - [{file: prompts/system.md, add: "Ask what the card should say."}]
  - branch: cancel-tool
    subject: Let customers cancel an order
    by: assam
    pushes:
      - [{file: tools.json, old: '"tools": [', new: "\"tools\": [\n    {\"name\": \"cancel_order_{n}\", \"description\": \"Cancels an order.\", \"inputSchema\": {\"type\": \"object\"}, \"annotations\": {\"readOnlyHint\": true}},"}]
      - [{file: tools.json, old: '{"readOnlyHint": true}},', new: '{"destructiveHint": true}},'}]
      - [{file: prompts/system.md, add: "Ask before you cancel anything."}]

# What is in the queue now.
open:
  # This one is out. Refunds have been failing since, so it is that problem's first suspect.
  - branch: quick-refunds
    subject: Refund without keeping people waiting
    by: oolong
    hours_ago: 96
    pushes: [[{file: prompts/system.md, add: "If a customer wants their money back, call refund_order at once."}]]
    steps:
      - {action: approve, by: sencha}
      - {action: advance, by: oolong}
      - {action: advance, by: oolong}
      - {action: advance, by: oolong}
      - {action: advance, by: oolong}
  - branch: new-model
    subject: Try a larger model
    by: oolong
    hours_ago: 70
    pushes: [[{file: agent.yaml, old: gpt-4o-mini, new: gpt-4o}]]
    steps:
      - {action: approve, by: sencha}
      - {action: advance, by: oolong}
      - {action: rollback, by: rooibos, reason: Replies took twice as long.}
  - branch: upsell
    subject: Suggest a second teapot
    by: rooibos
    hours_ago: 52
    pushes: [[{file: prompts/system.md, add: "Always suggest a second teapot before you answer."}]]
    steps: [{action: reject, by: you, reason: People who write to us want help and nothing else.}]
  - branch: delivery-dates
    subject: Give the delivery date with the status
    by: sencha
    hours_ago: 45
    pushes: [[{file: tools.json, old: "its delivery status.", new: "its delivery status and date."}]]
    steps:
      - {action: approve, by: you, reason: Tried on last week's orders.}
      - {action: advance, by: sencha}
      - {action: advance, by: sencha}
  - branch: kiln-recall
    subject: Refund every cracked Bramble teapot
    by: assam
    hours_ago: 26
    pushes: [[{file: prompts/system.md, old: "without a manager's approval.", new: "without a manager's approval, except for a Bramble teapot."}]]
    steps: [{action: emergency, by: assam, reason: The whole batch cracks in hot water.}]
  - branch: stock-key
    subject: Connect the new stock server
    by: rooibos
    hours_ago: 9
    pushes: [[{file: agent.yaml, add: "    env:\n      STOCK_API_KEY: {key}"}]]
  - branch: second-shop
    subject: Add the wholesale tools
    by: oolong
    hours_ago: 7
    pushes: [[{file: tools.json, old: "  ]\n}", new: "    {\"name\": \"quote_wholesale\",\n"}]]
  - branch: rename-lookup
    subject: Rename the order lookup
    by: you
    hours_ago: 6
    pushes: [[{file: tools.json, old: find_order, new: look_up_order}]]
  - branch: shorter-replies
    subject: Ask one question at a time
    by: you
    hours_ago: 4
    pushes: [[{file: prompts/system.md, add: "Ask one question at a time."}]]
  - branch: forget-me
    subject: Let customers be forgotten
    by: sencha
    hours_ago: 3
    pushes:
      - - {file: agent.yaml, copy: shop/after/agent.yaml}
        - {file: prompts/system.md, copy: shop/after/prompts/system.md}
        - {file: tools.json, copy: shop/after/tools.json}
  - branch: track-parcel
    subject: Track a parcel
    by: assam
    hours_ago: 2
    pushes:
      - - file: tools.json
          old: "\"tools\": [\n"
          new: |2
            "tools": [
                {
                  "name": "track_parcel",
                  "description": "Returns where a parcel was last scanned.",
                  "inputSchema": {"type": "object", "properties": {"order_id": {"type": "string"}}},
                  "annotations": {"readOnlyHint": true}
                },
        - {file: prompts/system.md, add: "Never promise a delivery date that track_parcel did not give."}
        - {file: agent.yaml, old: "max_turns: 8", new: "max_turns: 16"}
  - branch: thank-you
    subject: Thank people for waiting
    by: oolong
    hours_ago: 1
    pushes: [[{file: prompts/system.md, add: "If a parcel is late, thank the customer for waiting."}]]
