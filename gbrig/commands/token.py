"""The `gbrig token` command, which prints new access tokens."""

import click


@click.command("token")
def command() -> None:
    """Make the operator's token, and one for agents and viewers on other machines. Nothing is stored."""
    from gbrig.settings import default_settings_file
    from mcp_server.web.tokens import digest_of, new_token

    operator_token = new_token()
    click.echo(
        f"The operator's token. Keep it where no agent can read it, and enter it in the operator view:\n\n"
        f"    {operator_token}\n\n"
        f"Put these in the [web] table of your settings, and restart the server. The file is\n"
        f"{default_settings_file()}, or /etc/gbrig/settings.toml for the Pi's service.\n\n"
        f"[web]\n"
        f'operator_token_sha256 = "{digest_of(operator_token)}"\n'
        f'# token = "{new_token()}"  # for agents and viewers; needed on any address but loopback'
    )
