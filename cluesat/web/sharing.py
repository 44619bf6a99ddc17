"""Share the app with the phones on the local network.

The QR code holds an invitation. A device that has it may join, which gives it a secret and a folder of games of its
own. Both are signed with the host's token, so the server keeps no list, and a secret outlasts a restart.
`assets/shared-app.js` is the page's half of this.
"""

import io
import secrets
from ipaddress import AddressValueError, IPv4Address, IPv4Network
from pathlib import Path

import ifaddr
import segno

from cluesat.errors import InputError
from cluesat.model.words import quoted
from cluesat.web.access import TOKEN_LENGTH, is_same, signed
from cluesat.web.bridge import Bridge, own_folder

DEVICES_FOLDER = ".devices"
MOST_DEVICES = 100
"""One run of the server answers no more devices than this."""
HOME_NETWORKS = (IPv4Network("192.168.0.0/16"), IPv4Network("10.0.0.0/8"))
"""These come first, since the other private addresses are more often those of containers and tunnels."""


def local_addresses() -> list[str]:
    """List this machine's addresses on local networks, likeliest first. A public address is never among them."""
    found = [IPv4Address(one.ip) for adapter in ifaddr.get_adapters() for one in adapter.ips if one.is_IPv4]
    local = [address for address in found if not (address.is_global or address.is_loopback)]
    local.sort(key=lambda address: (*(address not in network for network in HOME_NETWORKS), address.is_link_local))
    return list(map(str, local))


def address_to_share(chosen: str | None) -> str:
    if chosen is None:
        addresses = local_addresses()
        if not addresses:
            raise InputError("this machine is on no local network. Join the Wi-Fi that the phones use, and try again")
        return addresses[0]
    try:
        address = IPv4Address(chosen)
    except AddressValueError:
        raise InputError(f"--address is one of this machine's, such as 192.168.1.20, not {quoted(chosen)}") from None
    if address.is_global or address.is_unspecified:
        raise InputError(f"{address} could be reached from outside the local network, so the app is not shared there")
    return str(address)


def qr_code(address: str) -> str:
    """Return a QR code as lines of text, in which the ink is the light squares."""
    lines = io.StringIO()
    segno.make_qr(address).terminal(lines, compact=True, border=2)
    return lines.getvalue().rstrip("\n")


class Devices:
    """The devices that were invited to one address of this machine. Their folders lie inside `games`."""

    def __init__(self, address: str, token: str, games: Path) -> None:
        self.address = address
        self.invitation = signed("invitation", token)[:TOKEN_LENGTH]
        self._token = token
        self._folder = games / DEVICES_FOLDER
        self._bridges: dict[str, Bridge] = {}

    def invites(self, offered: str) -> bool:
        return is_same(offered, self.invitation)

    def new_secret(self) -> str:
        return self._secret_of(secrets.token_hex(8))

    def _secret_of(self, device: str) -> str:
        return f"{device}.{signed(f'device {device}', self._token)}"

    def bridge_for(self, offered: str) -> Bridge | None:
        """Return the bridge of the device whose secret this is, or None if it is no device's."""
        device = offered.partition(".")[0]
        if not is_same(offered, self._secret_of(device)):
            return None
        if device not in self._bridges and len(self._bridges) < MOST_DEVICES:
            where = "on the computer that shares this page, where no other phone can open them"
            self._bridges[device] = own_folder(self._folder / device, where)
        return self._bridges.get(device)
