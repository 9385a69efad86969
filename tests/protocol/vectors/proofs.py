"""Vectors for protocol/proofs.md, and for the dealer's draw."""

from msgspec.structs import replace

from shithead_lan.deal import group, keys, shuffle_proof, transcript
from shithead_lan.deal.cards import MOST_CARDS, card_point
from shithead_lan.deal.denial_proof import prove_denial
from shithead_lan.deal.lock_proof import prove_lock
from shithead_lan.game.dealer import choose_dealer
from tests.deal.samples import (
    BAD_POINTS,
    CONTEXT,
    KEY,
    OTHER_KEY,
    deck,
    with_bad_scalars,
    with_element,
)
from tests.protocol.vectors.randomness import fixed_scalars

SEED = bytes(range(32))
ORDER_TWO = BAD_POINTS["order 2"]


def hexed(items):
    return [item.hex() for item in items]


def _context(**changes):
    return {name: part.hex() for name, part in CONTEXT._replace(**changes)._asdict().items()}


def _secret(key):
    return group.encode_scalar(key.secret).hex()


def _changed(good, changes):
    """Each refusing case is the first accepting one, without its secrets, and with one change."""
    public = {key: value for key, value in good.items() if key not in ("k", "permutation")}
    return [public | change | {"why": why} for why, change in changes.items()]


def _changes_of_context():
    return {f"another {part}": _context(**{part: b"other"}) for part in CONTEXT._fields}


def _changes_of_scalar(proof, index):
    spoilt = zip(("zero", "q", "not reduced"), with_bad_scalars(proof, index), strict=True)
    return {f"a scalar is {what}": {"proof": text} for what, text in spoilt} | {
        "the proof is too short": {"proof": proof[:-64]},
        "the proof is too long": {"proof": proof + proof[-64:]},
        "upper-case hex": {"proof": proof.upper()},
    }


def hashing():
    def frame(label, *parts):
        return {"label": label, "parts": hexed(parts)} | {
            "frame": transcript.frame(label, *parts).hex(),
            "hash": transcript.digest(label, *parts).hex(),
            "scalar": group.encode_scalar(transcript.challenge(label, *parts)).hex(),
        }

    def draws(bounds, *parts):
        numbers = list(map(keys.draws(*parts), bounds))
        return {"parts": hexed(parts), "bounds": bounds, "numbers": numbers}

    opening = {"game": b"game".hex(), "peer": b"prover".hex(), "value": SEED.hex()}
    epoch = {"seed": SEED.hex(), "game": b"game".hex(), "epoch": b"epoch".hex()}
    return {
        "frames": [frame("card", transcript.number(1)), frame("é"), frame("x", b"", b"ab")],
        "cards": hexed(deck(MOST_CARDS)),
        "generators": hexed(transcript.hashed_points("generator", MOST_CARDS + 1)),
        "commitments": [
            opening
            | {"purpose": p, "commitment": keys.commitment(p, b"game", b"prover", SEED).hex()}
            for p in ("seed", "toss")
        ],
        "draws": [draws([100] * 8, b"a", b"b"), draws([2**31 + 1] * 8, b"a")],
        "keys": [
            epoch | {"k": _secret(KEY), "X": KEY.public.hex(), "permutation": KEY.permutation(n)}
            for n in (3, 16, 52)
        ],
        "not_points": [{"why": why, "point": point.hex()} for why, point in BAD_POINTS.items()],
    }


def lock():
    def case(why, bare, spoil=list):
        locked = spoil(group.multiply_each(KEY.secret, bare))
        with fixed_scalars():
            proof = prove_lock(CONTEXT, KEY, bare, locked)
        lists = {"bare": hexed(bare), "locked": hexed(locked), "proof": proof}
        return {"why": why, **_context(), "k": _secret(KEY), "X": KEY.public.hex(), **lists}

    def proven(spoil):
        spoilt = case("", deck(2), spoil)
        return {"locked": spoilt["locked"], "proof": spoilt["proof"]}

    good = case("two cards", deck(2))
    changes = {
        "another key": {"X": OTHER_KEY.public.hex()},
        "the points are swapped": proven(lambda points: points[::-1]),
        "a point has a part of order 2": proven(lambda p: [group.add(p[0], ORDER_TWO), p[1]]),
        "a list is short": {"locked": good["locked"][:1]},
        "no points": {"bare": [], "locked": []},
    }
    changes |= _changes_of_context() | _changes_of_scalar(good["proof"], 1)
    return {"accept": [good, case("one card", deck(1))], "refuse": _changed(good, changes)}


def shuffle():
    def case(why, before, spoil=list):
        with fixed_scalars():
            prepared = shuffle_proof.Prepared(KEY, len(before))
        after = spoil(group.multiply_each(KEY.secret, [before[i] for i in prepared.permutation]))
        proof = shuffle_proof._prove(CONTEXT, prepared, before, after).encode()
        secrets = {"k": _secret(KEY), "permutation": prepared.permutation}
        lists = {"A": hexed(before), "B": hexed(after), "proof": proof}
        return {"why": why, **_context(), **secrets, "X": KEY.public.hex(), **lists}

    def proven(spoil):
        spoilt = case("", deck(3), spoil)
        return {"B": spoilt["B"], "proof": spoilt["proof"]}

    good = case("three cards", deck(3))
    marked = group.add(bytes.fromhex(good["B"][0]), ORDER_TWO).hex()
    changes = {
        "another key": {"X": OTHER_KEY.public.hex()},
        "a card twice": proven(lambda after: [after[1], *after[1:]]),
        "a card marked by doubling": proven(lambda b: [group.multiply(2, b[0]), *b[1:]]),
        "a foreign card": proven(lambda b: [group.multiply(KEY.secret, card_point(3)), *b[1:]]),
        "a card with a part of order 2": {"B": [marked, *good["B"][1:]]},
        "a card too few": {"B": good["B"][1:]},
        "C1 is the identity": {"proof": with_element(good["proof"], 0, BAD_POINTS["identity"])},
    }
    changes |= _changes_of_context() | _changes_of_scalar(good["proof"], 7)
    accept = [good, case("one card", deck(1)), case("eight cards", deck(8))]
    return {"accept": accept, "refuse": _changed(good, changes)}


def denial():
    denied = [4, 5, 7]

    def hand(*epochs):
        pairs = zip((KEY, OTHER_KEY), epochs, strict=False)
        return [(k, [group.multiply(k.secret, card_point(c)) for c in cards]) for k, cards in pairs]

    def proof_for(held, cards=denied):
        with fixed_scalars():
            return prove_denial(CONTEXT, list(map(card_point, cards)), held)

    def case(why, held, proof=None):
        return {"why": why, **_context(), "k": [_secret(key) for key, _ in held]} | {
            "D": denied,
            "slots": [{"X": key.public.hex(), "P": hexed(points)} for key, points in held],
            "denial": proof or proof_for(held),
        }

    def lie(held, proof=None):
        return {key: case("", held, proof)[key] for key in ("slots", "denial")}

    good = case("two epochs", hand([0, 9], [50]))
    guilty = hand([0, 5])
    proof = good["denial"]
    given_away = proof_for(guilty)
    group.random_scalar()  # so that the next proof has another t
    other_t = prove_denial(CONTEXT, list(map(card_point, denied)), guilty)
    changes = {
        "a denied card, with proofs that hold": lie(guilty),
        "a denied card in the second epoch": lie(hand([0, 9], [7])),
        "the two sides have different t": lie(guilty, replace(given_away, held=other_t.held)),
        "a slot is left out": lie(guilty, proof_for(hand([0]))),
        "a denied card is left out": lie(guilty, proof_for(guilty, [4, 7])),
        "a match hidden by a part of order 2": lie(guilty, _with_torsion(guilty, given_away)),
        "an epoch is left out": {"denial": replace(proof, held=proof.held[:1])},
        "the epochs are swapped": {"denial": replace(proof, held=proof.held[::-1])},
    }
    accept = [good, case("one slot", hand([6]))]
    return {"accept": accept, "refuse": _changed(good, changes | _changes_of_context())}


def _with_torsion(held, denial):
    """The second slot's point is moved off the group, and the lock proof is made for that."""
    ((key, points),) = held
    (part,) = denial.held
    t = transcript.challenge("example", transcript.number(0))
    ratio = keys.KeyPair(t * group.invert(key.secret) % group.ORDER)
    z, first, second = group.claimed_points([denial.denied.key, *part.points])
    moved = [first, group.add(second, ORDER_TWO)]
    context = CONTEXT._replace(parent=transcript.digest("denial", CONTEXT.parent))
    proof = prove_lock(context, ratio, [key.public, *points], [z, *moved])
    return replace(denial, held=(replace(part, points=tuple(hexed(moved)), proof=proof),))


def dealer():
    game = bytes(range(32))

    def case(why, seats, peers, it_since=(), thrown=None):
        tosses = [bytes([peer + len(seats)]) * 32 for peer in range(peers)]
        titles = dict.fromkeys(seats) | dict(it_since)
        listed = {seat: {"seat": seat, "it_since": since} for seat, since in titles.items()}
        for seat, throw in (thrown or {}).items():
            listed[seat]["throw"] = throw
        return {"why": why, "game": game.hex(), "tosses": hexed(tosses)} | {
            "seats": list(listed.values()),
            "dealer": choose_dealer(titles, keys.draws(game, *tosses), thrown).seat,
        }

    def opening(why, **changes):
        given = {"purpose": "toss", "game": game, "peer": bytes(32), "value": SEED}
        committed = keys.commitment(*(given | changes).values()).hex()
        parts = {name: given[name].hex() for name in ("game", "peer")}
        return {"why": why, **parts, "toss": SEED.hex(), "commitment": committed}

    return {
        "accept": [
            *(case(f"{n} seats", range(n), n) for n in range(2, 9)),
            case("two peers with five seats", range(5), 2),
            case("seat 1 left before the deal", [0, 2, 3], 3),
            case("the latest title", range(3), 3, {0: 5, 2: 9}),
            case("a tie between titles", range(3), 3, {1: 9, 2: 9}),
            case("two people throw", range(4), 4, thrown={1: "paper", 3: "rock"}),
            case("two people tie", range(4), 4, thrown={1: "rock", 3: "rock"}),
            case("two of three lose", range(3), 3, thrown={0: "paper", 1: "rock", 2: "rock"}),
            case("only one who threw is still in", [0, 2, 3], 3, thrown={2: "rock"}),
        ],
        "refuse": [
            opening("another toss was committed to", value=bytes(32)),
            opening("another peer's commitment", peer=SEED),
            opening("the commitment to the seed", purpose="seed"),
            opening("a throw was committed with it", value=SEED + b"rock"),
        ],
    }
