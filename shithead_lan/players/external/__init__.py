"""Bots that are programs: the runner's side of protocol/bot.md.

`program` works out what to run from a file, a folder or a `command_line`, and `build` compiles it.
`client` holds the conversation, in `messages`, and `reply_parser` picks the answers out of what a
program prints. `process` carries its lines, `process_group` ends it with its children, and
`transcript` writes `--bot-log`. A contest confines it with `sandbox` and `watchdog`.
"""
