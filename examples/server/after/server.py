"""A made-up MCP server for a made-up teapot shop."""

from pathlib import Path

from mcp.server.fastmcp import FastMCP

MANUALS = Path("/srv/manuals")

mcp = FastMCP("shop", instructions="Keep replies short.")


def load(name: str) -> str:
    return (MANUALS / name).read_text()


@mcp.tool()
def read_manual(teapot: str) -> str:
    """Returns the manual of a teapot."""
    return load(teapot)
