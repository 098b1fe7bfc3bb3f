"""Where phones can reach this machine."""

import re
from ipaddress import IPv4Interface, IPv4Network

import ifaddr
from typing_extensions import TypedDict

from catlab.settings import Settings

# Linux and macOS name an interface by its driver; Windows gives a description.
VIRTUAL = re.compile(
    r"^(br|cni|feth|lx[cd]|ppp|tap|u?tun|veth|virbr|wg|zt)|vpn|tunnel|virtual|docker|podman|vbox"
    r"|vmnet|vmware|hyper-v|tailscale|zerotier|wireguard|wintun|hamachi|anyconnect|fortinet|ipsec",
    re.IGNORECASE,
)
HARDWARE = re.compile(r"^(en|eth|wl)|wi-?fi|wireless|802\.11|ethernet|gbe", re.IGNORECASE)
OVERLAYS = IPv4Network("100.64.0.0/10")  # Tailscale and its like


class Address(TypedDict):
    url: str
    interface: str


def _doubts(name: str, address: IPv4Interface) -> tuple[bool, ...]:
    """Reasons why the room may not reach an address, the gravest first."""
    network = address.network
    return (
        address.ip.is_link_local,
        bool(VIRTUAL.search(name)),
        network.prefixlen >= 30,  # a tunnel: no room for phones
        not HARDWARE.search(name),
        address.ip in OVERLAYS,
        int(address.ip) == int(network.network_address) + 1,  # a network of this machine's making
        not address.ip.is_private,
    )


def addresses(settings: Settings) -> list[Address]:
    """The likeliest first. Reading the interfaces sends nothing anywhere."""
    found = [
        (adapter.nice_name, IPv4Interface((ip.ip, ip.network_prefix)))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(key=lambda item: _doubts(*item))
    reachable = [item for item in found if not item[1].ip.is_loopback] or found
    public: list[Address] = []
    if settings.public_url:
        public.append({"url": settings.public_url, "interface": "--public-url"})
    return public + [
        {"url": f"http://{address.ip}:{settings.port}", "interface": name}
        for name, address in reachable
    ]
