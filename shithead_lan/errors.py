"""The failures that reach a person as a sentence, never as a traceback."""


class Failure(Exception):
    """Something expected went wrong. The message gives the cause and the next step."""

    exit_status = 1


class BadUsage(Failure):
    """The command line, or a file that it names, asks for something that makes no sense."""

    exit_status = 2


class Stopped(Failure):
    """A signal or a closed terminal ended the program, so nothing more may be put on screen."""
