"""The MCP tools, the boundary between observing and acting, and the overlay."""
