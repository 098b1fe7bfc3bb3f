"""The command that starts the server."""

import gc
import os
import re
import sys
import threading
import webbrowser
from urllib.parse import quote

import click

from catlab.settings import Settings
from catlab.stopping import exit_at_once_on_stop


def _public_url(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", value, re.IGNORECASE):
        raise click.BadParameter("give an address without a path, such as https://cats.school.org")
    return value.rstrip("/")


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--share", is_flag=True, help="Let phones on the network join a class.")
@click.option("--public-url", callback=_public_url, help="The address behind a proxy or Docker.")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
def serve(port: int, share: bool, public_url: str | None, no_browser: bool) -> None:
    """Start the lab."""
    exit_at_once_on_stop(0)  # until the server takes over
    gc.disable()  # imports make objects that live for good, so scanning them only wastes time
    from catlab.web import addresses, server  # the other commands start faster without FastAPI

    gc.freeze()
    gc.enable()
    if public_url and not share:
        raise click.UsageError("--public-url needs --share: without it every visitor is the host.")

    def announce(settings: Settings, key: str | None) -> None:
        secret = f"?key={quote(key, safe='')}" if key else ""
        link = f"http://127.0.0.1:{settings.port}/{secret}"
        click.echo(f"catlab is at {link}")
        if key:
            network = addresses.addresses(settings)[0]["url"]
            click.echo(f"From another device: {network}/{secret}")
            click.echo(
                f"Both links make you the host: keep them private. Students use {network}/join"
            )
        click.echo("Press Ctrl-C to stop.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    server.serve(Settings(port=port, share=share, public_url=public_url), announce)
    sys.stdout.flush()
    os._exit(0)  # all is saved; Python would now wait for threads whose results nobody wants
