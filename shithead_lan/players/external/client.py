"""A bot that is a program: our side of the bot protocol."""

from codecs import BOM_UTF8
from collections.abc import Sequence

import msgspec

from shithead_lan.game.moves import IllegalMove, Jump, Move, respelled
from shithead_lan.game.position import Ending
from shithead_lan.game.referee import Referee
from shithead_lan.game.referee.jumps import check_jump
from shithead_lan.game.view import imagine
from shithead_lan.limits import LINE_BYTES, NAME_CHARACTERS
from shithead_lan.players.base import (
    Checkpoint,
    Fault,
    Faulted,
    FaultKind,
    Hear,
    Observe,
    Strategy,
    Warn,
)
from shithead_lan.players.external.limits import HELLO_SECONDS
from shithead_lan.players.external.messages import (
    NOTE_CHARACTERS,
    PROTOCOL,
    End,
    Error,
    Hello,
    HelloReply,
    MoveReply,
    Start,
    ToBot,
    Turn,
)
from shithead_lan.players.external.process import BotProcess, Countdown, LineTooLong, ProcessExited
from shithead_lan.players.external.program import Program
from shithead_lan.players.external.reply_parser import (
    Malformed,
    Reply,
    as_message,
    as_reply,
    looks_like,
    names_type,
    opens_object,
    shown,
)
from shithead_lan.players.external.transcript import BotLog
from shithead_lan.text import tidy

_encode = msgspec.json.Encoder().encode
_SHAPES = {
    HelloReply: 'Answer with one line of JSON: {"type":"hello","protocol":1,"name":"mybot"}.',
    MoveReply: 'Answer with one line of JSON: {"type":"move","id":ID,"move":MOVE}, '
    'with the turn\'s "id" and one of its "legal" moves.',
}
_FLUSH = "End each answer with a newline and flush stdout"
_ONE_LINE = "Print each answer on one line, with no indenting."


class ExternalBot(Strategy):
    """Runs a bot program and asks it for moves. After a crash only `greet` starts it again."""

    def __init__(
        self,
        program: Program,
        log: BotLog | None,
        warn: Warn,
        checkpoint: Checkpoint,
        load_seconds: float,
    ) -> None:
        super().__init__(checkpoint)
        self.name = tidy(program.name, NAME_CHARACTERS) or "bot"
        self.program = program
        self._log = log
        self._warn = warn
        self._load_seconds = load_seconds
        self._process: BotProcess | None = None
        self._latest_process: BotProcess | None = None
        self._turn = 0
        self._last_answered = 0
        self._request = b""
        # What to report instead of a plain timeout: a skipped line that was meant as the answer.
        self._near_miss: tuple[FaultKind, str, str] | None = None
        self._is_loading = True
        self._stuck = False
        self._warned = False
        self._pretty_printing = False

    @property
    def is_stuck(self) -> bool:
        """Whether it has stopped answering, so that `greet` would start it afresh."""
        return self._stuck

    @property
    def request(self) -> str:
        """The latest line that called for an answer."""
        return self._request.decode()

    @property
    def stderr(self) -> str:
        """The end of what its latest process printed there, even if that has ended."""
        return self._latest_process.stderr if self._latest_process else ""

    def stderr_tail(self) -> tuple[str, ...]:
        return self._process.stderr_tail() if self._process else ()

    def greet(self) -> None:
        """Start the program, unless it is running and answering. May raise OSError too."""
        if self._process and not self._stuck:
            return
        self.stop()
        self._process = BotProcess(self.program, self._log, self._checkpoint)
        self._latest_process = self._process
        self._is_loading = True
        self._stuck = True
        hello = self._ask(Hello(PROTOCOL), HelloReply, HELLO_SECONDS)
        if hello.protocol != PROTOCOL:
            cause = f"asked for version {hello.protocol} of the protocol, which was not offered"
            raise self._fault("malformed", cause, _SHAPES[HelloReply])
        self.name = tidy(hello.name, NAME_CHARACTERS) or self.name
        self._stuck = False
        self.takes_jumps = hello.jumps is True

    def start(
        self, referee: Referee, game: int, seat: int, players: Sequence[str], seed: int
    ) -> None:
        self._referee = referee
        self._game = game
        self.send(Start(game, seat, tuple(players), referee.rules, seed))

    def choose(self, legal: Sequence[Move], idle: int, look: Observe) -> Move:
        observation = look()
        self._turn += 1
        turn = Turn(
            self._turn,
            self._game,
            max(1, round(observation.seconds * 1000)),
            self._referee.rules,
            observation.view,
            tuple(observation.events),
            tuple(legal),
        )
        try:
            reply = self._ask(turn, MoveReply, observation.seconds)
            self.note = _as_text(reply.note)
            self._is_loading = False
            self._stuck = False
            self._last_answered = turn.id
            return reply.move if reply.move in legal else self._checked(reply.move, turn)
        except Faulted as faulted:
            fault = faulted.fault
            self.send(Error(turn.id, fault.fault, f"The bot {fault.cause}. {fault.fix}"))
            raise

    def end(self, ranking: Sequence[int], ending: Ending, hear: Hear) -> None:
        self.send(End(self._game, tuple(ranking), ending, tuple(hear())))

    def close(self) -> None:
        try:
            self.stop()
        finally:
            if self._log:
                self._log.close()

    def stop(self) -> bool:
        """End the program. False if closing its stdin was not enough."""
        process = self._process
        self._process = None
        if process is None:
            return True
        status = process.close(patient=not self._stuck)
        return status is not None or self._stuck

    def send(self, message: ToBot | dict[str, object]) -> bytes:
        line = _encode(message)
        if self._process:
            self._process.send(line)
        return line

    def _checked(self, sent: Move, turn: Turn) -> Move:
        try:
            move = respelled(sent)
            position = imagine(turn.view)
            seat = turn.view.seat
            if seat is None or seat == position.turn:
                self._referee.check(position, move)
            elif isinstance(move, Jump):
                check_jump(self._referee.book, position, seat, move.cards)
            else:
                raise IllegalMove("it is another seat's turn, so you can only jump in or decline")
        except IllegalMove as refusal:
            fix = 'Answer with one of the moves in the turn\'s "legal" list.'
            cause = f"made the illegal move {shown(_encode(sent))}: {refusal}"
            raise self._fault("illegal_move", cause, fix) from None
        return move

    def _ask(self, request: ToBot, wanted: type[Reply], seconds: float) -> Reply:
        process = self._process
        assert process, "a program that has crashed must be greeted again"
        self._request = self.send(request)
        if self._is_loading:
            seconds += self._load_seconds
        countdown = Countdown(seconds)
        self._near_miss = None
        self._pretty_printing = False
        try:
            while True:
                line = process.receive(countdown).removeprefix(BOM_UTF8).strip()
                reply = self._read(process, line, wanted)
                if reply:
                    return reply
        except Malformed as malformed:
            fix = malformed.fix or _SHAPES[wanted]
            raise self._fault("malformed", str(malformed), fix) from None
        except LineTooLong:
            self._stuck = True
            cause = f"wrote a line of more than {LINE_BYTES // 1024} KiB"
            raise self._fault("malformed", cause, "Print debug text to stderr.") from None
        except TimeoutError:
            raise self._silence(process, wanted, seconds) from None
        except ProcessExited:
            raise self._crash(process) from None

    def _read(self, process: BotProcess, line: bytes, wanted: type[Reply]) -> Reply | None:
        message = as_message(line)
        if self._log:
            self._log.write(process.pid, "<" if message else "#", line)
        if message:
            answers = message.get("id")
            if answers == self._turn and "move" in message:
                cause = f'sent only {shown(line)}, whose type is not "move"'
                self._near_miss = "timeout", cause, _SHAPES[wanted]
            elif type(answers) is int and 0 < answers <= self._last_answered:
                cause = f"gave the id {answers} again, but this turn's id is {self._turn}"
                self._near_miss = "timeout", cause, 'Copy the "id" of each turn into its answer.'
            return as_reply(line, message, wanted, self._turn if wanted is MoveReply else 0)
        if line:
            self._skip(line, wanted)
        return None

    def _skip(self, line: bytes, wanted: type[Reply]) -> None:
        """No fault yet, since it may be debug text with the real answer still to come."""
        self._pretty_printing |= opens_object(line)
        if self._pretty_printing and names_type(line, wanted):
            self._near_miss = "malformed", "spread its answer over several lines", _ONE_LINE
        elif looks_like(line, wanted):
            cause = f"answered {shown(line)}, which is not JSON"
            self._near_miss = "malformed", cause, _SHAPES[wanted]
        if self._warned:
            return
        self._warned = True
        # Every copy of a starter says hello with the same name.
        name = tidy(self.program.name, NAME_CHARACTERS) or self.name
        if self._pretty_printing:
            self._warn(f"{name} printed JSON on several lines, which are skipped. {_ONE_LINE}")
        else:
            self._warn(
                f"{name} printed {shown(line)} on stdout. "
                "Such lines are skipped; print debug text to stderr."
            )

    def _silence(self, process: BotProcess, wanted: type[Reply], seconds: float) -> Faulted:
        self._stuck = True
        if self._near_miss:
            return self._fault(*self._near_miss)
        cause = f"did not answer {'hello ' if wanted is HelloReply else ''}within {seconds:.3g} s"
        if looks_like(process.unfinished_line, wanted):
            return self._fault("timeout", f"{cause}: its line has no newline", f"{_FLUSH}.")
        if wanted is HelloReply:
            fix = f"{_FLUSH}, and read stdin a line at a time."
            if len(self.program.arguments) == 1 and not self.program.folder:
                fix += " If it takes arguments, put the whole command in quotes."
            if self._load_seconds:
                fix += " If it is slow to start, raise --load-seconds."
            return self._fault("timeout", cause, fix)
        option = "--load-seconds" if self._is_loading and self._load_seconds else "--bot-seconds"
        return self._fault("timeout", cause, f"{_FLUSH}; if it is just slow, raise {option}.")

    def _crash(self, process: BotProcess) -> Faulted:
        self._process = None
        status = process.close(patient=True)
        if status is None:
            cause = "closed its stdout"
        elif status < 0:
            cause = f"died of signal {-status}"
        else:
            cause = f"exited with status {status}"
        fix = "Keep reading stdin until it closes: one process plays many games."
        if status and process.stderr_tail():
            fix = "Mend the error that it printed on stderr."
        if process.excess:
            cause = f"{process.excess}, and was stopped"
            fix = "Make it use less."
        return Faulted(Fault("crashed", cause, fix, self.request, process.stderr_tail()))

    def _fault(self, kind: FaultKind, cause: str, fix: str) -> Faulted:
        return Faulted(Fault(kind, cause, fix, self.request, self.stderr_tail()))


def _as_text(note: object) -> str:
    """A note is never a fault: one that is not text is kept as its JSON."""
    if note is None:
        return ""
    return tidy(note if isinstance(note, str) else _encode(note).decode(), NOTE_CHARACTERS)
