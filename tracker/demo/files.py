"""What every simulated file has in common."""

import json
from pathlib import Path

# Every file carries this mark, which keeps it out of real stores.
MARK = {"simulated": True}


def place(folder: Path, name: str) -> Path:
    """The path of a file that is about to be written."""
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    return folder / name


def as_json(value: object) -> str:
    """JSON as the feeds write it, without spaces."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def write_json(folder: Path, name: str, value: object) -> Path:
    """Write one reply."""
    path = place(folder, name)
    path.write_text(as_json(value), "utf-8")
    return path
