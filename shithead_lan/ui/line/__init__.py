"""The front ends that work line by line: `plain`, for people and screen readers, and `json_lines`.

Snapshots go in and lines of stdout come out; lines of stdin go in and commands come out. `driver`
owns stdin, and decides when a piped line is used. Each front end remembers only what it has
already said. Both take the words of `command_parser`, and JSON also the objects of
`json_commands`. The manuals are docs/play/plain.md and protocol/json.md.
"""
