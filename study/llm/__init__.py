"""A language model as the agent: an MCP client that plays unattended."""
