"""The signed log, the lobby and leaving, as state machines with no I/O."""
