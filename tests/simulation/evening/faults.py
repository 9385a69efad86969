"""What goes wrong in an evening. Each fault lasts for `seconds`, and then mends."""

from shithead_lan.session.model.commands import LeaveTable
from shithead_lan.table.games import GamePhase


def pull_a_cable(evening, victim, seconds):
    evening.lan.pull_cable(victim, seconds)


def restart_the_router(evening, _, seconds):
    """Everybody loses everybody, and they come back a few seconds apart."""
    for computer in evening.lan.computers:
        evening.lan.pull_cable(computer, max(0, seconds - evening.rng.uniform(0, 5)))


def split_in_two(evening, _, seconds):
    computers = evening.lan.computers
    evening.lan.split(evening.rng.sample(computers, len(computers) // 2), seconds=seconds)


def go_deaf(evening, victim, seconds):
    evening.lan.block([(other, victim) for other in evening.lan.computers], seconds)


def go_mute(evening, victim, seconds):
    evening.lan.block([(victim, other) for other in evening.lan.computers], seconds)


def lose_one_link(evening, victim, seconds):
    evening.lan.split([victim], [evening.rng.choice(evening.lan.computers)], seconds)


def close_the_lid(evening, victim, seconds):
    victim.sleep(seconds, clock_stops=evening.rng.random() < 0.5)


def get_a_new_address(evening, victim, _):
    if victim.is_running:
        evening.lan.change_address(victim)


def slow_down(evening, victim, seconds):
    victim.seconds_a_proof = evening.rng.uniform(0.5, 2)
    evening.lan.after(seconds, setattr, victim, "seconds_a_proof", 0.0)


def crash(evening, victim, seconds):
    evening.stop_and_return(victim, seconds, power_cut=evening.rng.random() < 0.5)


def cut_the_power(evening, _, seconds):
    for computer in evening.lan.computers:
        evening.stop_and_return(
            computer, max(0, seconds - evening.rng.uniform(0, 5)), power_cut=True
        )


def think_and_then_crash(evening, victim, seconds):
    """Whoever is on the clock uses most of it, closes the terminal, resumes, and thinks on."""
    lan = evening.lan
    lan.run_until(lan.now + 10, lambda: _on_the_clock(evening))
    thinkers = _on_the_clock(evening)
    if not thinkers:
        evening.stop_and_return(victim, min(1, seconds), power_cut=False)
        return
    lan.run(0.8 * thinkers[0].think_to_the_limit())
    evening.stop_and_return(thinkers[0].computer, min(1, seconds), power_cut=False)
    lan.run(3)
    if thinkers[0] in _on_the_clock(evening):
        thinkers[0].think_to_the_limit()


def _on_the_clock(evening):
    people = [person for person in evening.people.values() if person.computer.is_running]
    return [p for p in people if p.computer.snapshot.legal and p.computer.snapshot.move_by]


def quit_and_resume(evening, victim, seconds):
    """They quit between games, and later resume a table that has gone on without them."""
    lan = evening.lan
    victim = evening.rng.choice([victim, lan.computers[0]])

    def is_between_games():
        table = victim.table
        return victim.is_running and table.previous_game and table.phase is GamePhase.BETWEEN

    lan.run_until(lan.now + 15, is_between_games)
    if is_between_games():
        victim.send(LeaveTable())
        lan.after(seconds, evening.come_back, victim)


def quit_and_make_room(evening, victim, _):
    """Somebody leaves for good, and a newcomer wants their seat."""
    evening.rng.choice([victim, evening.lan.computers[0]]).send(LeaveTable())
    evening.lan.after(evening.rng.uniform(2, 6), evening.arrive, "person")


def vanish(evening, victim, _):
    victim.kill(power_cut=True)


PASSING = [
    pull_a_cable,
    pull_a_cable,
    restart_the_router,
    restart_the_router,
    split_in_two,
    go_deaf,
    go_mute,
    lose_one_link,
    close_the_lid,
    get_a_new_address,
    slow_down,
    crash,
    think_and_then_crash,
    cut_the_power,
]
ALL = [*PASSING, quit_and_resume, quit_and_resume, quit_and_make_room, vanish]
