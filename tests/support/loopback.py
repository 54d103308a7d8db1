"""Refuse every network address but loopback, in the tests and in the processes they start."""

import sys

LOOPBACK = {"127.0.0.1", "::1", "localhost", None}


def _audit(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in LOOPBACK:
        raise OSError(f"the tests may not reach {host}")


sys.addaudithook(_audit)
