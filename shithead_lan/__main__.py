"""Where the command starts. `python -m shithead_lan` is the same, and needs nothing on the PATH."""

import sys


def launch() -> None:
    try:
        # Imported here, so that a Ctrl-C in the first moments is not a traceback.
        from shithead_lan.cli.main import main

        main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    launch()
