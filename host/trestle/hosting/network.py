"""This computer's address on the LAN, found without contacting anything."""

from ipaddress import IPv4Address

import ifaddr

# Containers, virtual machines and VPNs have private addresses that no phone can reach.
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "wg", "zt")


def lan_address() -> str:
    """The likeliest address for phones and nodes; loopback when there is no network."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS)
        for ip in adapter.ips:
            if isinstance(ip.ip, str):
                address = IPv4Address(ip.ip)
                unlikely = (
                    address.is_loopback,
                    address.is_link_local,
                    virtual,
                    not address.is_private,
                    not ip.ip.startswith("192.168."),
                )
                ranked.append((unlikely, ip.ip))
    return min(ranked)[1] if ranked else "127.0.0.1"
