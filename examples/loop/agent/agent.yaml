# A made-up support agent for a made-up teapot shop.
model: gpt-4o-mini
max_turns: 8

mcp_servers:
  stock:
    command: npx
    args: [-y, "@teapot-example/stock-mcp@2.1.0"]
