"""The signed log of one game: the same at every peer, and holding no secret.

Signed entries, goodbyes and freezes go into a `Log`. It checks them and keeps a tree of `Node`s,
each with the immutable `LogState` after it, and proof against any peer that cheated. The result,
the record and the replay all follow from a node.

These classes have today's rules. `version2` and `version1` subclass them for the games that were
stored under earlier ones, and `versions.open_log` chooses among the three.

Implements "The log", the drops and "The result" of protocol/peer.md, and protocol/record.md.
"""
