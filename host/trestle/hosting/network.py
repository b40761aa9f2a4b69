"""This computer's address on the LAN, found without contacting anything."""

import re
from ipaddress import IPv4Interface
from typing import NamedTuple

import ifaddr

from trestle.hosting.routes import default_routes

# By name on Linux and macOS, and by description on Windows.
# A VPN takes the default route, but phones at the table are not on it.
_TUNNEL = re.compile(
    r"^(u?tun|tap|wg|zt|ppp|ipsec|gpd|cscotun|nordlynx|proton)|vpn|tunnel|wireguard|wintun"
    r"|tailscale|zerotier|anyconnect|pangp|fortinet|\btap-"
)
# These hold the default route only when they bridge the real network, and are then right.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vmnet|vmenet|vnic|vbox|lx[cd]br|podman|cni)"
    r"|virtual|vmware|hyper-v|loopback|bluetooth"
)


class LanAddress(NamedTuple):
    interface: IPv4Interface
    adapter: str


def lan_addresses() -> list[LanAddress]:
    """All that another device could use, the likeliest first."""
    routes, ranked = default_routes(), []
    for adapter in ifaddr.get_adapters():
        name = adapter.nice_name.lower()
        for ip in adapter.ips:
            if not isinstance(ip.ip, str):
                continue
            interface = IPv4Interface((ip.ip, min(ip.network_prefix, 32)))
            route = routes.get(ip.ip, routes.get(adapter.name))
            unlikely = (
                interface.is_link_local,
                bool(_TUNNEL.search(name)),
                route is None,
                route or 0,
                bool(_VIRTUAL.search(name)),
                not interface.is_private,
                not ip.ip.startswith("192.168."),
            )
            if not interface.ip.is_loopback:
                ranked.append((unlikely, LanAddress(interface, adapter.nice_name)))
    return [address for _, address in sorted(ranked, key=lambda each: each[0])]


def lan_address() -> str:
    """The likeliest address for phones and nodes; loopback when there is no network."""
    return next((str(each.interface.ip) for each in lan_addresses()), "127.0.0.1")


def own_interfaces() -> list[IPv4Interface]:
    """Each IPv4 address with its network, in no order, and without reading the routes."""
    return [
        IPv4Interface((ip.ip, min(ip.network_prefix, 32)))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
