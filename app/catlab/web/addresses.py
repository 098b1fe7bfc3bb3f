"""Where phones can reach this machine."""

from ipaddress import IPv4Address

import ifaddr
from typing_extensions import TypedDict

from catlab.settings import Settings

VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "tun", "utun", "hyper-v", "virtual")


class Address(TypedDict):
    url: str
    interface: str


def addresses(settings: Settings) -> list[Address]:
    """The likeliest first. Reading the interfaces sends nothing anywhere."""
    found = [
        (adapter.nice_name, IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    ]
    found.sort(
        key=lambda item: (
            item[1].is_loopback,
            item[1].is_link_local,
            any(word in item[0].lower() for word in VIRTUAL),
            not item[1].is_private,
        )
    )
    reachable = [item for item in found if not item[1].is_loopback] or found
    public: list[Address] = []
    if settings.public_url:
        public.append({"url": settings.public_url, "interface": "--public-url"})
    return public + [
        {"url": f"http://{ip}:{settings.port}", "interface": name} for name, ip in reachable
    ]
