"""Between Textual and a real terminal: bytes in, job control, and failures.

`TerminalApp` is the base of the app. It chooses the driver, which owns the terminal's modes, and
`run_app` runs it. Nothing here knows what is on the screen.

These classes override private parts of Textual, which is why its minor version is pinned.
tests/end_to_end/test_odd_terminals.py drives all of them through a real terminal.
"""
