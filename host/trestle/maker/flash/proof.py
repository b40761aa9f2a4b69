"""Whether a freshly flashed node has reached its host and, if not, what stands in the way."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from ipaddress import IPv4Interface, ip_address
from itertools import chain

from trestle.maker.flash.settings import BoardSettings
from trestle.protocol.messages import Heartbeat

WAIT_S = 30
_HOST_ANSWERS_MS = 4000
_CHANGED_MIND_MS = 8000  # a router may refuse a board that has only just left it, once

_FIREWALLS = {
    "win32": "Allow Python on private networks in Windows Security, under Firewall, and mark this "
    "network as private.",
    "darwin": "Allow incoming connections to Python in System Settings, under Network, Firewall, "
    "and allow your terminal under Privacy & Security, Local Network.",
    "linux": "Open port {port} for TCP and UDP, as with `sudo ufw allow {port}`.",
}


@dataclass(frozen=True)
class Verdict:
    reached: bool
    evidence: str
    advice: tuple[str, ...] = ()


@dataclass(frozen=True)
class Neighbourhood:
    networks: frozenset[str] | None  # those that the board could see; None if it could not look
    own: Sequence[IPv4Interface]  # this computer's addresses
    stand_in: bool  # no host was running, so the broker here is ours


ON_USB = Verdict(True, "The node reached this computer over USB.")
NOT_TRIED = Verdict(True, "The node answers on USB. Its Wi-Fi has not been checked.")


def is_own(host: str, own: Sequence[IPv4Interface]) -> bool:
    return any(str(each.ip) == host for each in own)


def last_word(
    first: Heartbeat, rest: Iterable[Heartbeat], wait_s: float, stand_in: bool
) -> Heartbeat:
    """The heartbeat that settles the matter, or the last within `wait_s` of the node's time."""
    since_ms: dict[str, int] = {}
    for latest in chain([first], rest):
        signs = {problem.code for problem in latest.problems} | latest.counters.keys()
        since_ms = {sign: since_ms.get(sign, latest.t_ms) for sign in signs}
        patience_ms = {
            "broker_connects": 0 if stand_in else _HOST_ANSWERS_MS,
            "broker_refused": 0,
            "wifi_password": _CHANGED_MIND_MS,
        }
        settled = any(
            latest.t_ms - since_ms[sign] >= patience_ms[sign] for sign in signs & patience_ms.keys()
        )
        if settled or latest.token is not None or latest.t_ms - first.t_ms >= wait_s * 1000:
            break
    return latest


def judge(heartbeat: Heartbeat, settings: BoardSettings, around: Neighbourhood) -> Verdict:
    """Nothing has answered the node on USB, so a token can only have come by Wi-Fi."""
    problems = {problem.code: problem.text for problem in heartbeat.problems}
    name, broker = settings["wifi"]["ssid"], "{host}:{port}".format(**settings["broker"])
    if heartbeat.token is not None:
        return Verdict(True, f"The node reached the host over Wi-Fi, at {heartbeat.wifi_rssi} dBm.")
    if "broker_connects" in heartbeat.counters:
        if around.stand_in:
            evidence = f"The node reached this computer over Wi-Fi, at {heartbeat.wifi_rssi} dBm."
            return Verdict(True, evidence, ("Start `trestle serve`, and it will find the host.",))
        return Verdict(
            False,
            f"The node logged in to the broker at {broker}, but no host answers there.",
            ("Start `trestle serve` with that broker, and check the broker's access list.",),
        )
    if "broker_refused" in problems:
        here = is_own(settings["broker"]["host"], around.own)
        advice = "Flash again with --broker here and the host's own --data folder. " * here
        advice += f"On Mosquitto, add the user {settings['device']} with the password you gave."
        return Verdict(False, problems["broker_refused"], (advice,))
    if "wifi_password" in problems:
        advice = "Flash again with --wifi, and type the password again."
        return Verdict(False, problems["wifi_password"], (advice, _wpa3(settings)))
    if "wifi_address" in problems:
        advice = "The router's DHCP may be full, or may admit only listed devices."
        return Verdict(False, problems["wifi_address"], (advice,))
    if heartbeat.address is None:
        return _not_joined(name, problems.get("no_wifi", ""), settings, around.networks)
    return _no_way_through(heartbeat.address, settings, around.own)


def _wpa3(settings: BoardSettings) -> str:
    board = "A node may fail to" if settings["board"] == "esp32s3" else "A Pico node cannot"
    return f"{board} join a WPA3-only network. Set the router to WPA2, or to WPA2/WPA3 mixed."


def _not_joined(
    name: str, said: str, settings: BoardSettings, networks: frozenset[str] | None
) -> Verdict:
    if "radio failed" in said:
        return Verdict(False, said, ("Replug the board. If that does not help, use it on USB.",))
    seen = (
        _wpa3(settings),
        "A network that asks for a user name, or shows a sign-in page, cannot be used.",
    )
    if networks is not None and name in networks:
        return Verdict(False, f'The node sees "{name}" but could not join it.', seen)
    unseen = (
        "A node cannot see 5 GHz. Turn on the router's 2.4 GHz band, and use its name.",
        "A hidden network must be spelled exactly, capitals included. Show it for a trial.",
        "On channel 12 or 13 a Pico needs --country. Channels 1 to 11 suit every board.",
    )
    if networks is None:
        return Verdict(False, f'The node could not join "{name}".', unseen + seen)
    alike = sorted(each for each in networks if each.strip().casefold() == name.strip().casefold())
    if alike:
        return Verdict(False, f'The node sees "{alike[0]}", not "{name}".', ("Use that spelling.",))
    others = ", ".join(f'"{each}"' for each in sorted(networks)[:8]) or "no network at all"
    return Verdict(False, f'The node cannot see "{name}". It sees {others}.', unseen)


def _no_way_through(address: str, settings: BoardSettings, own: Sequence[IPv4Interface]) -> Verdict:
    host, port = settings["broker"]["host"], settings["broker"]["port"]
    evidence = f"The node is on the Wi-Fi as {address}, but nothing answers at {host}:{port}."
    isolation = (
        "The router may keep its clients apart, as guest networks do. Turn off client (AP) "
        "isolation, or use another network."
    )
    near = [str(each.ip) for each in own if ip_address(address) in each.network]
    if not is_own(host, own):
        moved = "If this computer is the host, flash again with --broker here."
        return Verdict(
            False, evidence, ("Check that the broker there is running.", moved, isolation)
        )
    if not near:
        other = "This computer is on another network. Join both to the same one, not the guests'."
        return Verdict(False, evidence, (other,))
    if host not in near:
        wrong = f"On the node's network this computer is {near[0]}. Give that with --address."
        return Verdict(False, evidence, (wrong,))
    firewall = _FIREWALLS.get(sys.platform, _FIREWALLS["linux"]).format(port=port)
    return Verdict(False, evidence, (f"A firewall may block it. {firewall}", isolation))
