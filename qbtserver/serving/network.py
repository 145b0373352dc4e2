"""The port to listen on, and the addresses by which a phone can reach it."""

import errno
import fcntl
import socket
import sys
import time
from contextlib import suppress
from ipaddress import IPv4Address

EVERY_INTERFACE = ("0.0.0.0", "::")
# The workers of a server that was just killed keep its port for a moment.
PORT_WAIT_SECONDS = 4
SIOCGIFADDR = 0x8915 if sys.platform == "linux" else 0xC0206921
VIRTUAL_INTERFACES = ("br-", "bridge", "docker", "utun", "veth", "virbr", "vmnet")


def claim_port(host: str, port: int) -> socket.socket:
    """Bound but not yet listening, so that a port in use is reported before the slow start."""
    claimed = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    claimed.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    deadline = time.monotonic() + PORT_WAIT_SECONDS
    while True:
        try:
            claimed.bind((host, port))
        except OSError as error:
            if error.errno != errno.EADDRINUSE or time.monotonic() > deadline:
                claimed.close()
                raise
            time.sleep(0.1)
        else:
            return claimed


def local_addresses() -> list[str]:
    """This machine's addresses on its networks. It asks the kernel, and sends nothing."""
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for _, name in socket.if_nameindex():
            with suppress(OSError):  # The interface has no IPv4 address.
                reply = fcntl.ioctl(handle, SIOCGIFADDR, name.encode().ljust(256, b"\0"))
                address = IPv4Address(reply[20:24])
                private_to_machine = address.is_loopback or name.startswith(VIRTUAL_INTERFACES)
                if not private_to_machine and not address.is_link_local:
                    found.append(str(address))
    return found
