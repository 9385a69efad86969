"""A record as a story, with every card shown that the record opens."""

import msgspec

from shithead_lan.game.cards import HIDDEN, Card
from shithead_lan.game.events import Drew, Event, HandPassed
from shithead_lan.game.story import Frame, Story
from shithead_lan.table.ledger import Ledger
from shithead_lan.table.log import Log
from shithead_lan.table.node import Node
from shithead_lan.table.play import show_faces


def story_of(log: Log, head: Node) -> Story:
    faces = _open_faces(head.ledger)
    frames: list[Frame] = []
    # Backwards, because a slot that was dealt again held some other card before.
    for node in head.lineage():
        game = node.ledger.game
        begins = node.ledger.dealer and node.parent and not node.parent.ledger.dealer
        if game.events or begins:
            position = game.position.copy()
            show_faces(position, faces)
            log.terms.referee.sort(position)
            frames.append(Frame(position, tuple(_opened(event, faces) for event in game.events)))
        if node.freezes:
            lost = {HIDDEN[slot] for slot in game.deck.lost}
            faces = {card: face for card, face in faces.items() if card not in lost}
    frames = frames or [Frame(head.ledger.game.position, ())]
    names = tuple(player.name for player in log.terms.players)
    return Story(log.terms.rules, names, tuple(reversed(frames)))


def _open_faces(ledger: Ledger) -> dict[Card, Card]:
    terms, cards = ledger.terms, ledger.game.deck.opened
    if len(ledger.revealed) == len(terms.peers):
        order = list(range(len(terms.faces)))
        for key in ledger.revealed.values():
            order = [order[place] for place in key.permutation(len(order))]
        cards = dict(enumerate(order))
    return {HIDDEN[slot]: terms.faces[card] for slot, card in cards.items()}


def _opened(event: Event, faces: dict[Card, Card]) -> Event:
    if isinstance(event, Drew | HandPassed):
        cards = tuple(faces.get(card, card) for card in event.cards or ())
        return msgspec.structs.replace(event, cards=cards)
    return event
