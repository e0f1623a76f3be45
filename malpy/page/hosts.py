"""Which addresses the page is reached at, and which Host headers it answers."""

import re
import socket
from ipaddress import IPv4Address, IPv6Address, ip_address

_HOST_HEADER = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[a-z0-9._-]+?)\.?)(?::[0-9]{1,5})?")


def _as_address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _as_address(name)
    return address.is_loopback if address else name.lower() == "localhost"


def is_trusted(header: str, host: str) -> bool:
    """Whether a server listening on `host` answers this Host header.

    A foreign site can point its own name at this machine, so no name but ours will do. It cannot make a
    browser send a bare address, so a server that is open to the network takes any.
    """
    found = _HOST_HEADER.fullmatch(header.lower())
    if not found:
        return False
    name = found["six"] or found["name"]
    if is_loopback(name) or name == host.lower():
        return True
    machine = socket.gethostname().lower()
    return not is_loopback(host) and (bool(_as_address(name)) or name in (machine, f"{machine}.local"))


def urls(address: str, port: int) -> tuple[str, ...]:
    """Where to open a server bound to `address`; for all interfaces, loopback and then each of the others."""
    bound = ip_address(address)
    reached = [bound]
    if bound.is_unspecified:
        import psutil

        family = socket.AF_INET if bound.version == 4 else socket.AF_INET6
        cards = psutil.net_if_addrs().values()
        own = [ip_address(each.address) for card in cards for each in card if each.family == family]
        reached = [ip_address("127.0.0.1" if bound.version == 4 else "::1")]
        reached += [each for each in own if not each.is_loopback and not each.is_link_local]
    return tuple(f"http://{each if each.version == 4 else f'[{each}]'}:{port}/" for each in reached)
