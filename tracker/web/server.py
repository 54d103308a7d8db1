"""Running the site under waitress."""

import logging
import socket
from collections.abc import Callable
from contextlib import suppress

from flask import Flask
from waitress.server import create_server

from tracker.model.errors import TrackerError


def listen(app: Flask, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serve until interrupted. ``announce`` gets the address once it can be opened."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise TrackerError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another with --port."
        ) from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A page's charts always queue.
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    announce(f"http://{f'[{name}]' if ':' in name else name}:{listener.getsockname()[1]}/")
    with listener, suppress(KeyboardInterrupt):
        create_server(app, sockets=[listener], ident="tracker").run()
