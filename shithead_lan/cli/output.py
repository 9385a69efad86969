"""What commands print besides sentences."""

import sys


def print_json(value: object) -> None:
    import msgspec

    sys.stdout.buffer.write(msgspec.json.encode(value) + b"\n")
    sys.stdout.buffer.flush()


def warn(text: str) -> None:
    print(text, file=sys.stderr)
