"""Which of its addresses a host gives out. Adapters and routes are made up."""

import pytest
from ifaddr import IP, Adapter

from trestle.hosting import network, routes

WIFI = "10.0.0.7"


def linux(*defaults):
    rows = [
        f"{name}\t00000000\t0100000A\t0003\t0\t0\t{metric}\t00000000\t0\t0\t0"
        for name, metric in defaults
    ]
    heading = "Iface\tDestination\tGateway\tFlags\tRefCnt\tUse\tMetric\tMask\tMTU\tWindow\tIRTT"
    half_of_everything = "virbr0\t00000000\t00000000\t0001\t0\t0\t0\t00000080\t0\t0\t0"
    return "\n".join([heading, half_of_everything, *rows])


def windows(*defaults):
    rows = [
        f"   0.0.0.0   0.0.0.0   {gateway}   {ip}   {metric}" for gateway, ip, metric in defaults
    ]
    heading = "Aktive Routen:\r\n Netzwerkziel  Netzwerkmaske  Gateway  Schnittstelle  Metrik"
    kept = "Ständige Routen:\r\n   0.0.0.0   0.0.0.0   192.168.56.1   Standard"
    return "\r\n".join([heading, *rows, " 224.0.0.0  240.0.0.0  On-link  192.168.56.1  1", kept])


def macos(*defaults):
    rows = [f"default   {gateway}   UGScg   {name}" for gateway, name in defaults]
    return "\n".join(["Internet:", "Destination  Gateway  Flags  Netif Expire", *rows])


def chosen(monkeypatch, table, adapters):
    listed = [
        Adapter(name, name, [IP(("fe80::1", 0, 0), 64, name), IP(ip, 24, name)])
        for name, ip in adapters.items()
    ]
    monkeypatch.setattr(network.ifaddr, "get_adapters", lambda: listed)
    monkeypatch.setattr(routes, "_table", lambda: table)
    return network.lan_address()


ROUTED = {
    "wlan0": linux(("wlan0", 600)),
    "Intel(R) Wi-Fi 6 AX201 160MHz": windows(("10.0.0.1", WIFI, 35)),
    "en0": macos(("link#22", "bridge100      !"), ("10.0.0.1", "en0")),
}
VIRTUAL = [
    "VirtualBox Host-Only Ethernet Adapter",
    "VMware Virtual Ethernet Adapter for VMnet8",
    "Hyper-V Virtual Ethernet Adapter",
    *("bridge100", "vmnet8", "vboxnet0", "virbr0", "docker0", "br-1f2e", "lxdbr0", "utun4"),
]


@pytest.mark.parametrize("virtual", VIRTUAL)
def test_a_virtual_adapter_loses_with_or_without_a_route(monkeypatch, virtual):
    for real, routed in ROUTED.items():
        for table in (routed, ""):
            assert chosen(monkeypatch, table, {virtual: "192.168.56.1", real: WIFI}) == WIFI


@pytest.mark.parametrize(
    ("table", "other", "real"),
    [
        (linux(("wlan0", 600)), "enp0s9", "wlan0"),
        (linux(("wlan0", 600), ("eth0", 100)), "wlan0", "eth0"),
        (linux(("tun0", 50), ("wlan0", 600)), "tun0", "wlan0"),
        (linux(("br-lan", 0)), "eth1", "br-lan"),
        (windows(("10.0.0.1", WIFI, 25)), "Realtek USB GbE", "Hyper-V Virtual Ethernet Adapter #2"),
        (windows(("Auf Verbindung", WIFI, 25)), "An adapter nobody has heard of", "Intel Wi-Fi"),
        (
            windows(("On-link", "192.168.9.2", 0), ("10.0.0.1", WIFI, 35)),
            "WireGuard Tunnel",
            "Intel Wi-Fi",
        ),
        (macos(("192.168.9.1", "utun4"), ("10.0.0.1", "en0")), "utun4", "en0"),
        (macos(("10.0.0.1", "en7"), ("192.168.9.1", "en0")), "en0", "en7"),
    ],
)
def test_the_best_default_route_decides_unless_it_is_a_vpns(monkeypatch, table, other, real):
    assert chosen(monkeypatch, table, {other: "192.168.9.2", real: WIFI}) == WIFI


def test_with_no_routes_to_read_or_no_network(monkeypatch):
    def missing():
        raise FileNotFoundError

    assert chosen(monkeypatch, "", {"lo": "127.0.0.1"}) == "127.0.0.1"
    assert chosen(monkeypatch, "", {"eth0": "169.254.3.4", "wlan0": WIFI}) == WIFI
    monkeypatch.setattr(routes, "_table", missing)
    assert network.lan_address() == WIFI
