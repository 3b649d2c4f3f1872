"""The MCP server: the protocol, the tools that every game has, supervision, and the web pages."""
