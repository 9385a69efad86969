"""Keeps the mesh in step with the table: whom to stay linked to, and what to tell strangers."""

from collections.abc import Callable, Sequence
from contextlib import AsyncExitStack

from shithead_lan.net import mesh as links
from shithead_lan.net.addresses import Endpoint, command_to_join, is_unplugged
from shithead_lan.net.discovery.lookup import find_endpoints
from shithead_lan.net.transport.greeting import Summary
from shithead_lan.session.config import HostMode, JoinMode, ResumeMode, SessionConfig
from shithead_lan.session.core.controller import SessionController
from shithead_lan.session.core.wording import LINK_REFUSALS
from shithead_lan.session.model.snapshot import Listening, Notice
from shithead_lan.store.journal import Network
from shithead_lan.store.known_tables import known_table_ids
from shithead_lan.table.effects import HangUp, Send
from shithead_lan.table.log.config import players_of
from shithead_lan.table.wire.codec import Signer
from shithead_lan.table.wire.messages import Lobby

_SHUN_SECONDS = 5


async def open_network(
    stack: AsyncExitStack,
    config: SessionConfig,
    signer: Signer,
    lobby: Lobby | None,
    tell: Callable[[str], None],
) -> links.Mesh | None:
    """The session's mesh, if it needs one, open until the stack closes. A newcomer's has a link."""
    goal = config.goal
    port = config.port
    code = config.code
    endpoints: Sequence[Endpoint] = ()
    if isinstance(goal, JoinMode):
        endpoints = await find_endpoints(goal.table, config.interface, tell, known_table_ids())
    elif isinstance(goal, HostMode):
        if goal.offline:
            return None
    elif goal.opening.network:
        port = goal.opening.network.port
        code = goal.opening.network.code
    else:
        return None
    table = lobby.table if lobby else None
    mesh = await stack.enter_async_context(
        links.open_mesh(
            signer.private_key, interface=config.interface, port=port, code=code, table=table
        )
    )
    if endpoints:
        await mesh.connect(endpoints)
    return mesh


class MeshAdapter:
    """Owns the addresses at which the others were last known to be."""

    def __init__(
        self, mesh: links.Mesh, controller: SessionController, config: SessionConfig
    ) -> None:
        self.mesh = mesh
        self._controller = controller
        self._table = controller.table
        self._interface = config.interface
        self._is_reopening = isinstance(config.goal, HostMode) and config.goal.known is not None
        self._known: dict[str, list[Endpoint]] = {}
        self._links: set[str] = set()
        self._next_look_at_adapters = 0.0
        if isinstance(config.goal, ResumeMode) and config.goal.opening.network:
            for key, endpoints in config.goal.opening.network.peers.items():
                self._known[key] = [Endpoint(*endpoint) for endpoint in endpoints]
        mesh.admit = self._refusal_for
        self._follow_table()

    def is_tentative(self) -> bool:
        """Whether this peer has opened a known table, and nobody has come to it yet."""
        lobby = self._table.lobby
        is_untouched = lobby is not None and not lobby.heirs and len(lobby.members) <= 1
        return self._is_reopening and self._table.hosting and is_untouched and not self._links

    def for_saving(self) -> Network:
        self._follow_table()
        peers = {key: [(address, port) for address, port in at] for key, at in self._known.items()}
        return Network(self._interface, self.mesh.port, self.mesh.code, peers)

    def arrived(self, event: links.Event, now: float) -> None:
        match event:
            case links.Received(key, line):
                self._table.receive(key, line, now)
            case links.Linked(key):
                self._links.add(key)
                self._table.linked(key, now)
            case links.Unlinked(key):
                self._links.discard(key)
                self._table.unlinked(key)
            case links.NetworkWarning(text):
                self._controller.tell(Notice(text))

    def perform(self, effect: Send | HangUp) -> None:
        if isinstance(effect, HangUp):
            self.mesh.close(effect.link, _SHUN_SECONDS if effect.misbehaved else 0)
            return
        for link in [effect.to] if effect.to else self._links:
            if link != effect.but:
                # What is only passed on has usually reached everybody from its author already.
                self.mesh.send(link, effect.line, flush=effect.but is None)

    def update(self, now: float) -> None:
        self._follow_table()
        if now >= self._next_look_at_adapters:
            self._next_look_at_adapters = now + 1
            # With one other peer, only this computer's adapters can say whose fault a silence is.
            is_unsure = self._table.connection(now + 1) == "unsure"
            self._table.me.is_unplugged = is_unsure and is_unplugged(self._interface)

    def _follow_table(self) -> None:
        mesh = self.mesh
        table = self._table
        lobby = table.lobby
        addresses = tuple(mesh.addresses())
        join_command = command_to_join(str(Endpoint(addresses[0], mesh.port)))
        self._controller.listening(Listening("", addresses, mesh.port, mesh.code), join_command)
        if lobby is None:
            return
        presences = table.known_presences()
        self._known = {key: self._known.get(key, []) for key in presences}
        for key, presence in presences.items():
            if presence:
                self._known[key] = [Endpoint(at, presence.port) for at in presence.addresses]
        mesh.host = lobby.author
        mesh.keep_linked({key: self._known[key] for key in table.keys_to_link()})
        mesh.describe(
            Summary(
                table=lobby.table,
                name=lobby.settings.name,
                rules=lobby.settings.rules.name,
                players=tuple(player.name for player in players_of(lobby.members)),
                state="playing" if table.game else "lobby",
                private=mesh.code is not None,
                tentative=self.is_tentative(),
            )
        )

    def _refusal_for(self, key: str) -> str | None:
        why = self._table.refusal_for(key)
        return LINK_REFUSALS[why] if why else None
