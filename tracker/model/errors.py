"""Errors whose message is written for the user: what happened, where, and what to do next."""


class TrackerError(Exception):
    """Any failure that tracker can explain."""


class InputError(TrackerError):
    """An argument, a setting or a file that the user gave cannot be used."""


class StoreError(TrackerError):
    """The store is missing, locked, damaged or of another kind."""


class FeedError(TrackerError):
    """A feed did not deliver."""


class BadFileError(FeedError):
    """A download or a saved file is not what its feed publishes."""


class NotSetUpError(TrackerError):
    """A feed lacks the user's key. That is no failure."""


def explain(error: OSError) -> str:
    """Say what the operating system refused, and what to try."""
    where = f"{error.filename}: " if error.filename else ""
    return (
        f"{where}{error.strerror or error}. "
        "Check the path, its permissions and the free disk space, then try again."
    )
