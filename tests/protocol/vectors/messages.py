"""Vectors for lines, signatures and the handshake of a private table."""

import hashlib
import json

from shithead_lan.deal import group
from shithead_lan.game.moves import PickUp, Play
from shithead_lan.net.transport.tls import Credentials
from shithead_lan.table.wire import codec, steps
from shithead_lan.table.wire.messages import Chat, Entry, Knock
from tests.deal.samples import BAD_POINTS, IDENTITY
from tests.protocol.vectors.randomness import exchange_with
from tests.simulation.cheats import NOTHING
from tests.simulation.world import real_signer

SIGNER = real_signer(bytes(range(32)))
GAME = "11" * 32
PARENT = "22" * 32


def canonical():
    def line_of(message, **style):
        return json.dumps(json.loads(codec.encode(SIGNER.sign(message))), **style)

    def entry(step):
        return line_of(Entry(GAME, PARENT, step, author=SIGNER.key), separators=(",", ":"))

    def chat(text, **style):
        return line_of(Chat("33" * 16, 2**53 - 1, text, author=SIGNER.key), **style)

    pick_up = entry(steps.MakeMove(PickUp(), (), NOTHING))
    answer = entry(steps.Answer(True))
    plain = chat("hello")
    good = {
        "keys that are left out": pick_up,
        "optional keys": entry(steps.MakeMove(Play(("XR",), True, "7"), (), NOTHING)),
        "a knock": line_of(Knock(GAME, PARENT, 3, author=SIGNER.key)),
        "spaces, and keys in another order": json.dumps(dict(reversed(json.loads(answer).items()))),
        "escapes and surrogate pairs": chat('"é" \\ 李 / 🃏'),
        "the same text unescaped": chat('"é" \\ 李 / 🃏', ensure_ascii=False),
    }
    bad = {
        "an unknown key": plain.replace('"text"', '"more": 1, "text"'),
        "an unknown key in a move": pick_up.replace('"do"', '"more":1,"do"'),
        "a key twice": plain.replace('"text"', '"text": "hello", "text"'),
        "a missing key": plain.replace('"text": "hello", ', ""),
        "an empty list that must be left out": pick_up.replace('"do"', '"cards":[],"do"'),
        "a null that must be left out": answer.replace('"holds"', '"denial":null,"holds"'),
        "a float": plain.replace(str(2**53 - 1), "1.0"),
        "a number past its bound": plain.replace(str(2**53 - 1), str(2**53)),
        "upper-case hex": plain.replace(SIGNER.key, SIGNER.key.upper()),
        "text that is not tidy": plain.replace("hello", "hel\\u200blo"),
        "a lone surrogate": plain.replace("hello", "\\ud800"),
    }
    messages = {why: codec.decode(line.encode()) for why, line in good.items()}
    return {
        "accept": [
            {
                "why": why,
                "line": good[why],
                "body": codec.signed_bytes(m).decode(),
                "hash": codec.digest(m),
            }
            for why, m in messages.items()
        ],
        "refuse": [{"why": why, "line": line} for why, line in bad.items()],
    }


def signatures():
    secret = 1234567
    nonce = 7654321
    key = group.multiply(secret, group.BASE)
    order_8 = BAD_POINTS["order 8"]
    good_r = group.multiply(nonce, group.BASE)

    def case(why, versions, key=key, r=good_r, nonce=nonce, secret=secret, h_mod_8=None, plus=0):
        for number in range(1000):
            message = b"message %d" % number
            h = int.from_bytes(hashlib.sha512(r + key + message).digest(), "little") % group.ORDER
            if h_mod_8 in (None, h % 8):
                break
        s = ((nonce + h * secret) % group.ORDER + plus).to_bytes(32, "little")
        signed = {"key": key.hex(), "message": message.hex(), "sig": (r + s).hex()}
        return {"why": why, **signed, "valid_in": versions}

    mixed = group.add(key, order_8)
    past_the_field = BAD_POINTS["identity with y past the field"]
    cases = [
        case("an ordinary signature", [1, 2, 3]),
        case("a key with a part of small order, which h cancels", [1, 2, 3], key=mixed, h_mod_8=0),
        case("the same key, where only the equation times 8 holds", [], key=mixed, h_mod_8=1),
        case("R with a part of small order", [], r=group.add(good_r, order_8)),
        case("R is the identity", [1], r=IDENTITY, nonce=0),
        case("the key is the identity", [1], key=IDENTITY, secret=0),
        case("the key has order 8", [1], key=order_8, secret=0, h_mod_8=0),
        case("the key is not canonical", [1], key=past_the_field, secret=0),
        case("R is not canonical", [], r=past_the_field, nonce=0),
        case("the key is off the curve", [], key=BAD_POINTS["off the curve"]),
        case("S is not below q", [], plus=group.ORDER),
        case("another key's signature", [], secret=secret + 1),
    ]
    return {
        "accept": [one for one in cases if 3 in one["valid_in"]],
        "refuse": [one for one in cases if 3 not in one["valid_in"]],
    }


def handshake():
    caller, answerer, middle = (
        Credentials(real_signer(bytes([i]) * 32).private_key).certificate for i in (1, 2, 3)
    )
    x, y = 2**251 + 1, 2**250 + 2

    def ends(caller_code, answerer_code, caller_sees=answerer):
        a = exchange_with(x, caller_code, caller, caller_sees, answering=False)
        return a, exchange_with(y, answerer_code, caller, answerer, answering=True)

    def given(code):
        return {"code": code, "caller": caller.hex(), "answerer": answerer.hex()} | {
            "y": group.encode_scalar(y).hex()
        }

    def accepted(why, code):
        a, b = ends(code, code)
        proofs = a.proofs(b.opening)
        return {"why": why, **given(code), "x": group.encode_scalar(x).hex()} | {
            "knock": a.opening.hex(),
            "challenge": b.opening.hex(),
            "proof": proofs[0].hex(),
            "welcome": proofs[1].hex(),
        }

    code = "otter-maple-482"
    good = accepted("a code as it is made", code)

    def refused(why, a=None, knock=None, proof=None):
        if a:
            knock = a.opening
            proof = a.proofs(bytes.fromhex(good["challenge"]))[0].hex()
        return {"why": why, **given(code), "knock": knock.hex(), "proof": proof}

    knock = bytes.fromhex(good["knock"])
    challenge = bytes.fromhex(good["challenge"])
    return {
        "accept": [
            good,
            accepted("the same code, typed loosely", " \uff2ftter MAPLE\u2013482"),
            accepted("case folding", "Straße"),
        ],
        "refuse": [
            refused("another code", ends("otter-maple-483", code)[0]),
            refused("a man in the middle's certificate", ends(code, code, middle)[0]),
            refused("the answerer's proof sent back", knock=knock, proof=good["welcome"]),
            refused("the answerer's point sent back", knock=b"A" + challenge[1:]),
            refused("the wrong side", knock=b"B" + knock[1:]),
            refused("too short", knock=knock[:-1]),
            *(refused(f"a point: {name}", knock=b"A" + BAD_POINTS[name]) for name in _NO_SPAKE),
        ],
    }


_NO_SPAKE = ("identity", "order 2q", "off the curve")
