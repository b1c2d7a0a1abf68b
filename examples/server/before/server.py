"""A made-up MCP server for a made-up teapot shop."""

from pathlib import Path

from mcp.server.fastmcp import FastMCP

MANUALS = Path("/srv/manuals")

mcp = FastMCP("shop", instructions="Never refund more than $50 without a manager's approval. Keep replies short.")
