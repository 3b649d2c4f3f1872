"""The MCP tools, the boundary between observing and acting, and the overlay."""

from hal import aliases

aliases.install()
