"""The trainer of the built-in bots' network. docs/bots/built-in.md has the method."""
