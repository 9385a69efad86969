"""One peer's part in one game: protocol/peer.md and absence.md.

`Follower` keeps this peer's copy of the log in step with the others, and `Replica` adds what it
writes for its own seats. `EntryWriter` holds its secrets, and `FailureDetector` its timers and who
is gone. Messages and the time go in; lines to save and send, and events, come out. `ProofQueue`
lets the slow entries be made and checked in another thread.
"""
