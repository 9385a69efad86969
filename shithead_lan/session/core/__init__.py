"""The session's decisions, with no I/O, so that tests and the simulator drive the real thing.

`SessionController` is the way in: lines, commands and the time go in, and `effects` come out. It
owns the `Table`, and reaches files and bots through `services`. `LocalSeats` owns this computer's
seats and who moves for each, and `Presenter` owns what the person has been told so far.
"""
