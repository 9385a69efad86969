"""mDNS on one interface, which is told only that interface's addresses (RFC 6762, 6.2)."""

import asyncio
import secrets
from typing import Any

from zeroconf import Zeroconf
from zeroconf.asyncio import AsyncServiceInfo, AsyncZeroconf

from shithead_lan.net.discovery.advert import SERVICE, Advert
from shithead_lan.net.nearby import Segment, is_on_link

# Wi-Fi loses multicast, and a browser that has waited long seldom asks. So a new table is announced
# again after each of these pauses (RFC 6762, 8.3).
_ANNOUNCEMENT_PAUSES = (1, 2, 4, 8, 16)


class _OnLinkZeroconf(Zeroconf):
    """Its socket hears every interface, and would answer a direct question from any of them."""

    def __init__(self, segment: Segment) -> None:
        self._adapters = segment.adapters
        super().__init__([segment.address])

    def async_send(self, out: Any, addr: str | None = None, *rest: Any, **options: Any) -> None:
        if addr is None or is_on_link(addr, self._adapters):
            super().async_send(out, addr, *rest, **options)


class Responder:
    """Owns one interface's sockets, and the advert that is published there."""

    def __init__(self, segment: Segment) -> None:
        self._zeroconf = _OnLinkZeroconf(segment)
        self._addresses = segment.advertised
        self._name = secrets.token_hex(8)
        self._published: Advert | None = None
        self._announcing: asyncio.Task[None] | None = None

    async def publish(self, advert: Advert) -> None:
        if advert == self._published:
            return
        info = AsyncServiceInfo(
            SERVICE,
            f"{self._name}.{SERVICE}",
            port=advert.port,
            properties=advert.txt,
            server=f"shithead-{self._name}.local.",
            parsed_addresses=self._addresses,
        )
        await self._zeroconf.async_wait_for_start()
        # The name is random, so the second spent probing for a clash can be saved.
        self._zeroconf.registry.async_update(info)
        self._published = advert
        self._stop_announcing()
        self._announcing = asyncio.create_task(self._announce(info))

    async def close(self) -> None:
        """Withdraws the advert."""
        self._stop_announcing()  # Or a late announcement could follow the goodbye.
        await AsyncZeroconf(zc=self._zeroconf).async_close()

    async def _announce(self, info: AsyncServiceInfo) -> None:
        for pause in (0, *_ANNOUNCEMENT_PAUSES):
            await asyncio.sleep(pause)
            self._zeroconf.async_send(self._zeroconf.generate_service_broadcast(info, None))

    def _stop_announcing(self) -> None:
        if self._announcing:
            self._announcing.cancel()
