"""A running host, through the owner's API."""

import time
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from string import punctuation
from typing import TypeVar
from urllib.parse import quote, urlencode, urlsplit

import msgspec
import numpy as np

from trestle.devices.health.survey import Survey
from trestle.maker.feed import Polled
from trestle.sensing.recording import Samples
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import parse_rig
from trestle.text import decode

PATIENCE_S = 10.0
MAX_ANSWER_BYTES = 20_000_000
_CONNECTIONS: dict[str, type[HTTPConnection]] = {"http": HTTPConnection, "https": HTTPSConnection}

Shape = TypeVar("Shape")


class HostError(Exception):
    def __init__(self, code: str, evidence: str, action: str = "") -> None:
        super().__init__(f"{evidence} {action}".strip())
        self.code = code
        self.evidence = evidence
        self.action = action


class _ErrorBody(msgspec.Struct):
    code: str
    sentence: str


class _Batches(msgspec.Struct):
    now_s: float
    after_s: float
    time_s: list[float]
    channel: list[int]
    counts: list[int]


class HostApi:
    """Uses no proxy and follows no redirect, so the token goes to `url` and nowhere else."""

    def __init__(self, url: str, token_file: Path) -> None:
        """Raises ValueError for a `url` that is not a host's."""
        address = urlsplit(url if "://" in url else f"http://{url}")
        if address.scheme not in _CONNECTIONS or not address.hostname or address.username:
            raise ValueError("expected an address such as http://192.168.1.20:8000")
        self.url = f"{address.scheme}://{address.netloc}"
        self._token_file = token_file
        self._token = _token(token_file)
        try:
            kind = _CONNECTIONS[address.scheme]
            port = address.port or kind.default_port
            self._connection = kind(address.hostname, port, timeout=PATIENCE_S)
        except HTTPException as error:
            raise ValueError(error) from None

    def survey(self) -> Survey:
        return self._decoded(self._get("/devices"), Survey)

    def rig(self, table_id: str) -> Rig | None:
        try:
            return parse_rig(self._get(f"/tables/{quote(table_id, safe='')}/rig").decode())
        except HostError as error:
            if error.code == "no-rig":
                return None
            raise
        except ValueError:
            raise self._not_understood() from None

    def samples(self, node_id: str, after_s: float) -> Polled:
        path = f"/nodes/{quote(node_id, safe='')}/samples?{urlencode({'after_s': after_s})}"
        got = self._decoded(self._get(path), _Batches)
        whole = np.array(got.channel, np.int64), np.array(got.counts, np.int64)
        return Polled(got.now_s, got.after_s, Samples(np.array(got.time_s, np.float64), *whole))

    def wait(self, seconds: float) -> None:
        time.sleep(seconds)

    def _get(self, path: str) -> bytes:
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        try:
            self._connection.request("GET", f"/api/v1{path}", headers=headers)
            response = self._connection.getresponse()
            body = response.read(MAX_ANSWER_BYTES)
        except (OSError, UnicodeError) as error:
            raise HostError(
                "no-host",
                f"Nothing answers at {self.url} ({getattr(error, 'strerror', None) or error}).",
                "Start `trestle serve`, or give its address with --host.",
            ) from None
        except HTTPException:
            raise self._not_understood() from None
        finally:
            self._connection.close()
        if response.status == 200:
            return body
        refusal = self._decoded(body, _ErrorBody)
        if response.status in (401, 403):
            evidence = "refuses the token in" if self._token else "needs the token that is not in"
            raise HostError(
                "owner-token",
                f"The host at {self.url} {evidence} {self._token_file}.",
                "Give the host's own data folder with --data.",
            )
        raise HostError(refusal.code, refusal.sentence)

    def _decoded(self, body: bytes, shape: type[Shape]) -> Shape:
        try:
            return msgspec.json.decode(body, type=shape)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            raise self._not_understood() from None

    def _not_understood(self) -> HostError:
        return HostError(
            "not-trestle",
            f"What answers at {self.url} is not this version of Trestle.",
            "Give the host's address with --host.",
        )


def _token(path: Path) -> str | None:
    """Only reads: a token that was made here would be no host's."""
    try:
        return quote(decode(path.read_bytes()).strip(), safe=punctuation) or None
    except (OSError, ValueError):
        return None
