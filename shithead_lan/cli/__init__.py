"""The command line. Options go in; output, or a failure as a sentence and an exit code, comes out.

It owns no state, and wires the layers together. `main.app` is the way in, and `commands` has the
commands. `session_config` checks the options of a session, and `launch` runs it under a front end.
`reports` has the JSON that the other commands print. docs/play/reference.md is the manual.
"""
