"""Sending one message through Apprise."""

import re


def send(number: int, target: str, title: str, body: str) -> str | None:
    """What went wrong, if anything. A target's URL holds its password, and is never quoted."""
    import apprise

    scheme = re.match(r"\w{1,20}://", target)
    name = f"Alert target {number}" + (f" ({scheme[0]}…)" if scheme else "")
    sender = apprise.Apprise(asset=apprise.AppriseAsset(async_mode=False, app_id="tracker"))
    if not sender.add(target):
        return f"{name} is not a URL that Apprise knows. Correct `targets` under [alerts]."
    for service in sender:
        if service.overflow_mode == apprise.OverflowMode.UPSTREAM:  # It would refuse a long digest.
            service.overflow_mode = apprise.OverflowMode.SPLIT
    if not sender.notify(title=title, body=body, body_format=apprise.NotifyFormat.TEXT):
        return f"{name} did not take the message. Check its address and password, and the network."
    return None
