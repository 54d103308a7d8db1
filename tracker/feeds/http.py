"""The one HTTP client: identity, timeouts, pacing, retries, verified downloads and the mirror."""

import hashlib
import io
import ipaddress
import itertools
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from pathlib import Path
from time import monotonic, sleep
from typing import BinaryIO, TypeVar
from urllib.parse import urljoin, urlsplit

import requests

from tracker.feeds import limits, unpack
from tracker.model import days
from tracker.model.errors import BadFileError, FeedError, InputError
from tracker.model.progress import Progress
from tracker.model.version import VERSION

USER_AGENT = f"mtg-tracker/{VERSION}"
TIMEOUTS = (15, 120)  # Seconds to connect, and of silence.
_PAUSES = (1, 4, 15, 30, 60)  # Seconds before each further try.
TRIES = 3
_LONGEST_WAIT = 120  # A host that asks for more is left until the next run.
_LONGEST_DOWNLOAD = 6 * 3600
_MOST_REDIRECTS = 5
_START = 1 << 16
_VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_JSON = {"Accept": "application/json"}
_LATER = "The next run tries again."

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class HostRules:
    """Seconds that a host wants between requests, and at least after it has answered 429."""

    gap: float = 0
    after_429: float = 10
    tries: int = TRIES  # Of a large file.


@dataclass(frozen=True, repr=False)
class Secret:
    """Headers with the user's keys. They go only to ``host``, or to a mirror on loopback."""

    host: str
    headers: Mapping[str, str]


class RefusedError(FeedError):
    """A definite no, such as 403 or 404, which is not retried."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class _RetryError(FeedError):
    """A failure that another try may not meet."""


class _UnreachableError(_RetryError):
    pass


class _TooFastError(_RetryError):
    def __init__(self, message: str, wait: float) -> None:
        super().__init__(message)
        self.wait = wait


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """None, or requests would read a redirect's whole body, even when it does not follow."""


def check_mirror(mirror: str) -> str:
    """The mirror's address without a trailing slash."""
    try:
        parts = urlsplit(mirror)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid:
        raise InputError(f"{mirror!r} is not a mirror. Give a URL such as http://127.0.0.1:8765.")
    return mirror.rstrip("/")


def _is_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Http:
    """Fetches for every feed during one run. All failures are ``FeedError``."""

    def __init__(
        self,
        folder: Path,
        rules: Mapping[str, HostRules],
        mirror: str | None = None,
        progress: Progress | None = None,
        patient: bool = True,
    ) -> None:
        """A client that is not ``patient`` tries everything once."""
        self._patient = patient
        self.requests_sent = 0
        self._folder = folder
        self._rules = rules
        self._mirror = check_mirror(mirror) if mirror else None
        self._progress = progress or Progress()
        self._ready_at: dict[str, float] = {}
        self._closed: dict[str, str] = {}
        self._session = _Session()
        self._session.headers.update({"User-Agent": USER_AGENT, "Accept": "*/*"})
        self._session.auth = lambda request: request  # Or a login in .netrc would go to every feed.
        # A proxy from the environment cannot reach this machine's loopback.
        self._session.trust_env = not (self._mirror and _is_loopback(self._mirror))

    def close(self) -> None:
        """Close the connections."""
        self._session.close()

    def fetch(
        self,
        url: str,
        parse: Callable[[bytes], _Result],
        secret: Secret | None = None,
        form: Mapping[str, str] | None = None,
        tries: int = TRIES,
    ) -> _Result:
        """Read a small reply, posting ``form`` if there is one.

        A reply that ``parse`` rejects may have been cut, so it is retried.
        """

        def attempt() -> _Result:
            body = io.BytesIO()
            with self._request("POST" if form else "GET", url, {}, secret, form) as response:
                _copy(url, response, body, limits.REPLY, lambda _: None)
            try:
                return parse(body.getvalue())
            except (BadFileError, *limits.NOT_JSON) as error:
                check_not_a_page(body.getvalue())
                cause = limits.why_not_json(error)
                raise _RetryError(f"{url} did not give what was expected: {cause}") from None

        return self._retrying(url, attempt, tries)

    def start(self, url: str, secret: Secret | None = None) -> bytes:
        """The first bytes of a large file, unpacked. The rest is never read."""

        def attempt() -> bytes:
            body = b""
            with self._request("GET", url, {}, secret) as response:
                for block in response.iter_content(_START):
                    if len(body := body + block) >= _START:
                        break
            return body

        return unpack.begun(self._retrying(url, attempt))

    def size(self, url: str) -> int | None:
        """The length of a file, if the host tells it at the first asking."""
        try:
            with self._request("HEAD", url, {"Accept-Encoding": "identity"}) as response:
                return _length(response)
        except _TooFastError as error:
            self._back_off(url, error)
        except FeedError:
            pass
        return None

    def download(self, url: str, *, size: int | None = None, sha256: str | None = None) -> Path:
        """Stream a file to disk, where it appears only if it has the given size and digest."""
        name = urlsplit(url).path.rpartition("/")[2]

        def attempt() -> Path:
            with self._request("GET", url, {"Accept-Encoding": "identity"}) as response:
                draft, digest = self._save(url, response, size)
            received = draft.stat().st_size
            if size is not None and received != size:
                problem = f"{name} has {received:,} bytes where {size:,} were announced"
                raise _rejection(response, problem)
            if sha256 is not None and digest != sha256:
                raise _rejection(response, f"{name} does not match its published SHA-256 digest")
            return draft.replace(draft.with_suffix(""))

        return self._retrying(url, attempt)

    def refresh(
        self,
        url: str,
        parse: Callable[[Path], _Result],
        seen: Mapping[str, str],
        secret: Secret | None = None,
    ) -> tuple[_Result | None, dict[str, str]]:
        """Download and parse a large JSON file, unless it is the one that was ``seen`` before.

        Returns the result, or ``None`` if unchanged, and what to pass as ``seen`` next time.
        """
        headers = {ask: seen[told] for told, ask in _VALIDATORS.items() if told in seen}

        def attempt() -> tuple[_Result | None, dict[str, str]]:
            with self._request("GET", url, headers | _JSON, secret) as response:
                if response.status_code == 304:
                    return None, dict(seen)
                draft, digest = self._save(url, response, None)
            try:
                result = None if digest == seen.get("sha256") else parse(draft)
            except BadFileError as error:
                raise _rejection(response, f"{url} was not stored: {error}") from None
            finally:
                draft.unlink()
            return result, _validators(response) | {"sha256": digest}

        return self._retrying(
            url, attempt, self._rules.get(urlsplit(url).netloc, HostRules()).tries
        )

    def _save(self, url: str, response: requests.Response, size: int | None) -> tuple[Path, str]:
        self._folder.mkdir(parents=True, exist_ok=True)
        draft = self._folder / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.tmp"
        name = urlsplit(url).path.rpartition("/")[2]
        if "Content-Encoding" not in response.headers:
            size = _length(response) or size
        try:
            with self._progress.transfer(name, size) as advance, draft.open("wb") as file:
                return draft, _copy(url, response, file, limits.DOWNLOAD, advance)
        except BaseException:
            draft.unlink(missing_ok=True)  # The other feeds need the room.
            raise

    def _retrying(self, url: str, attempt: Callable[[], _Result], tries: int = TRIES) -> _Result:
        host = urlsplit(url).netloc
        throttled, tries = False, tries if self._patient else 1
        for number in itertools.count(1):
            try:
                return attempt()
            except _TooFastError as error:
                if throttled or number >= tries:
                    self._closed[host] = str(error)
                else:
                    self._back_off(url, error)
                throttled = True
            except _RetryError as error:
                if number < tries:
                    sleep(_PAUSES[number - 1])
                elif isinstance(error, _UnreachableError):
                    self._closed[host] = str(error)
                else:
                    raise FeedError(f"{error}. {_LATER}") from None
            except RefusedError:
                raise
            except FeedError as error:
                raise FeedError(f"{error}. {_LATER}") from None
        raise AssertionError("unreachable")

    def _back_off(self, url: str, error: _TooFastError) -> None:
        host = urlsplit(url).netloc
        wait = max(error.wait, self._rules.get(host, HostRules()).after_429)
        if wait > _LONGEST_WAIT:
            self._closed[host] = f"{error}, and wants a pause of {wait / 60:.0f} minutes"
        else:
            self._progress.say(f"{error}; waiting {wait:.0f} seconds.")
            self._ready_at[host] = monotonic() + wait

    def _route(self, url: str) -> str:
        if self._mirror is None or url.startswith(self._mirror + "/"):
            return url
        parts = urlsplit(url)
        return f"{self._mirror}/{parts.netloc}{parts.path}{'?' * bool(parts.query)}{parts.query}"

    @contextmanager
    def _request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        secret: Secret | None = None,
        form: Mapping[str, str] | None = None,
    ) -> Iterator[requests.Response]:
        host = urlsplit(url).netloc
        if host in self._closed:
            raise FeedError(self._closed[host])
        if (wait := self._ready_at.get(host, 0) - monotonic()) > 0:
            sleep(wait)
        self.requests_sent += 1
        try:
            with self._follow(method, url, headers, secret, form) as response:
                if response.status_code != 304 or not set(headers) & set(_VALIDATORS.values()):
                    _check_status(response, url)
                yield response
        except requests.exceptions.ChunkedEncodingError:
            raise _RetryError(f"the download of {url} broke off") from None
        except (requests.ConnectionError, requests.Timeout) as error:
            raise _UnreachableError(self._unreachable(host, error)) from None
        except requests.RequestException as error:
            raise _RetryError(f"the request for {url} failed ({type(error).__name__})") from None
        finally:
            self._ready_at[host] = monotonic() + self._rules.get(host, HostRules()).gap

    def _may_tell(self, secret: Secret, target: str) -> bool:
        trusted = self._mirror is None or _is_loopback(self._mirror)
        sent = requests.Request("GET", target).prepare().url or ""  # With any ".." resolved.
        return trusted and sent.startswith(self._route(f"https://{secret.host}/"))

    def _follow(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        secret: Secret | None,
        form: Mapping[str, str] | None,
    ) -> requests.Response:
        # By hand, so that a redirect goes to the mirror like any other link, and takes no key.
        target = url
        for _ in range(_MOST_REDIRECTS + 1):
            target = self._route(target)
            keys = secret.headers if secret and self._may_tell(secret, target) else {}
            response = self._session.request(
                method,
                target,
                headers={**headers, **keys},
                data=form,
                timeout=TIMEOUTS,
                stream=True,
                allow_redirects=False,
            )
            if not response.is_redirect:
                return response
            response.close()
            target = urljoin(target, response.headers["Location"])
        raise FeedError(f"{url} redirects without end")

    def _unreachable(self, host: str, error: Exception) -> str:
        where = f"the mirror {self._mirror}" if self._mirror else host
        if isinstance(error, requests.exceptions.SSLError):
            return f"no secure connection to {where}. Check this machine's clock and any proxy"
        if "timed out" in str(error):
            return f"{where} stopped answering. Check the network connection"
        return f"could not reach {where}. Check the network connection"


def check_not_a_page(body: bytes) -> None:
    """Say so if what could not be read is a web page, such as a network's login."""
    if re.match(rb"(?i)\s*<(!doctype )?html", body):
        raise _RetryError(
            "a web page came in place of data. Check for a network's login or a proxy"
        )


def _length(response: requests.Response) -> int | None:
    length = response.headers.get("Content-Length", "")
    return int(length) if length.isdecimal() else None


def _check_status(response: requests.Response, url: str) -> None:
    status = response.status_code
    if status == 429:
        message = f"{urlsplit(url).netloc} says there were too many requests (HTTP 429)"
        raise _TooFastError(message, _retry_after(response.headers.get("Retry-After", "")))
    if status >= 500 or status == 408:
        raise _RetryError(f"{url} answered HTTP {status}")
    if status != 200:
        raise RefusedError(f"{url} answered HTTP {status}.", status)


def _rejection(response: requests.Response, problem: str) -> FeedError:
    # A reply that had its declared length came whole, and would come the same again.
    return _RetryError(problem) if _length(response) is None else FeedError(problem)


def _validators(response: requests.Response) -> dict[str, str]:
    found = {name: response.headers[name] for name in _VALIDATORS if name in response.headers}
    # A file that changed this very second could change again within it, unnoticed.
    if found.get("Last-Modified") == response.headers.get("Date"):
        found.pop("Last-Modified", None)
    return found


def _retry_after(header: str) -> float:
    if header.strip().isdecimal():
        return float(header)
    try:
        return (parsedate_to_datetime(header) - days.now()).total_seconds()
    except (TypeError, ValueError):
        return 0


def _copy(
    url: str,
    response: requests.Response,
    file: BinaryIO,
    limit: int,
    advance: Callable[[int], None],
) -> str:
    if length := _length(response):
        if length > limit:
            raise FeedError(limits.over(limit, url))
        limit = min(limit, limits.most_unpacked(length))
    digest, received = hashlib.sha256(), 0
    deadline = monotonic() + _LONGEST_DOWNLOAD
    for block in response.iter_content(1 << 18):  # With any Content-Encoding undone.
        received += len(block)
        if received > limit:
            raise FeedError(limits.over(limit, url))
        if monotonic() > deadline:
            raise FeedError(f"{url} was still trickling in after six hours")
        file.write(block)
        digest.update(block)
        advance(len(block))
    return digest.hexdigest()
