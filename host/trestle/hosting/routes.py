"""The default routes in the system's routing table."""

import subprocess
import sys
from pathlib import Path

_PATIENCE_S = 5


def default_routes() -> dict[str, int]:
    """Each route's rank, lowest first, by adapter name or, on Windows, by the adapter's address."""
    try:
        rows = [line.split() for line in _table().splitlines()]
    except (OSError, subprocess.SubprocessError):
        return {}
    routes: dict[str, int] = {}
    # Headings are translated, so a row is known by its shape.
    for place, row in enumerate(rows):
        match row:
            case [adapter, "00000000", _, _, _, _, metric, "00000000", *_]:  # Linux
                rank = int(metric)
            case ["0.0.0.0", "0.0.0.0", *_, adapter, metric] if metric.isdecimal():  # Windows
                rank = int(metric)
            case ["default", gateway, _, *rest] if rest and not gateway.startswith("link#"):
                # macOS lists them in order. An internet-sharing bridge has one with no gateway.
                adapter, rank = next((word for word in rest if word[0].isalpha()), ""), place
            case _:
                continue
        routes[adapter] = min(rank, routes.get(adapter, rank))
    return routes


def _table() -> str:
    if sys.platform == "linux":
        return Path("/proc/net/route").read_text(errors="replace")
    command = "route print -4" if sys.platform == "win32" else "netstat -rn -f inet"
    listed = subprocess.run(command.split(), capture_output=True, timeout=_PATIENCE_S, check=True)
    return listed.stdout.decode(errors="replace")
