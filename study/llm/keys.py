"""Keeps the environment's API keys out of whatever is shown or stored."""

import os
import re

SECRET_NAME = re.compile(r"_(KEY|TOKEN|SECRET|PASSWORD)$")
SHORTEST_SECRET = 8  # a shorter one is a placeholder, and may be an ordinary word
HIDDEN = "[key]"


def trim_keys() -> None:
    """A key pasted with a line end or quotes makes an illegal header, and the error for that quotes the key."""
    for name, value in os.environ.items():
        if name.endswith("_API_KEY"):
            os.environ[name] = value.strip().strip("\"'")


def without_keys(text: str) -> str:
    """An API or a proxy may quote the key in its error."""
    secrets = {value.strip() for name, value in os.environ.items() if SECRET_NAME.search(name)}
    for secret in sorted(secrets, key=len, reverse=True):
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    return text
