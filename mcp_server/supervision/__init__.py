"""Lets a human operator supervise the agent: limit its tools, pause it, take over, and answer its questions."""
