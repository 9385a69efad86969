"""A record as a story, with every card shown that the record opens."""

import msgspec

from shithead_lan.game.cards import HIDDEN, Card
from shithead_lan.game.events import Drew, Event, HandPassed, Turned
from shithead_lan.game.replay import Frame, Replay
from shithead_lan.table.log.hidden_game import slots_in
from shithead_lan.table.log.log import Log
from shithead_lan.table.log.node import Node
from shithead_lan.table.log.state import LogState


def replay_of(log: Log, head: Node) -> Replay:
    faces = _open_faces(head.state)
    frames: list[Frame] = []
    # Backwards, because a slot that was dealt again held some other card before.
    for node in head.lineage():
        game = node.state.game
        begins = node.state.dealer and node.parent and not node.parent.state.dealer
        if game.events or begins:
            position = game.position.copy()
            position.show_faces(faces)
            log.config.referee.sort(position)
            events = [_opened(event, faces) for event in game.events]
            if slots_in(position.pile):  # A leaver took a lock on the starter card with it.
                position.pile = []
                events = [event for event in events if not isinstance(event, Turned)]
            frames.append(Frame(position, tuple(events)))
        if node.freezes:
            lost = {HIDDEN[slot] for slot in game.deck.lost}
            faces = {card: face for card, face in faces.items() if card not in lost}
    frames = frames or [Frame(head.state.game.position, ())]
    names = tuple(player.name for player in log.config.players)
    earlier_moves = log.config.referee.earlier_moves
    return Replay(log.config.rules, names, tuple(reversed(frames)), earlier_moves=earlier_moves)


def _open_faces(state: LogState) -> dict[Card, Card]:
    config = state.config
    cards = state.game.deck.opened
    if len(state.revealed) == len(config.peers):
        order = list(range(len(config.faces)))
        for key in state.revealed.values():
            order = [order[place] for place in key.permutation(len(order))]
        cards = dict(enumerate(order))
    return {HIDDEN[slot]: config.faces[card] for slot, card in cards.items()}


def _opened(event: Event, faces: dict[Card, Card]) -> Event:
    if isinstance(event, Drew | HandPassed):
        cards = tuple(faces.get(card, card) for card in event.cards or ())
        return msgspec.structs.replace(event, cards=cards)
    if isinstance(event, Turned):
        return Turned(event.seat, faces.get(event.card, event.card))
    return event
