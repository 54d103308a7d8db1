"""Every feed, in the order of a run: the catalog comes before the prices that need it."""

from tracker.feeds import ecb, mtgjson, scryfall

REGISTRY = {feed.name: feed for feed in (scryfall.FEED, mtgjson.FEED, ecb.FEED)}
