"""The full-screen face."""

from collections.abc import Iterator

from shithead_lan.ui.face import Evening, Look
from shithead_lan.ui.screen.app import Stir, app_for, run_app
from shithead_lan.ui.screen.evening_page import EveningPage
from shithead_lan.ui.streams import as_text, write_out
from shithead_lan.ui.table_talk import notices, tell_result


def run_full_screen(evening: Evening, look: Look) -> None:
    page = EveningPage(evening, look.pace)
    app = app_for(page, look)
    page.stir = lambda: app.is_running and app.post_message(Stir())
    try:
        with page.backstage:
            run_app(app, page.stop)
    finally:
        write_out(as_text(_for_scrollback(page), look.for_stdout().ascii))


def _for_scrollback(page: EveningPage) -> Iterator[str]:
    """The result of the game just played, and why the table closed if it did so by itself."""
    if (scene := page.last_ending) and scene.result:
        yield from tell_result(scene, scene.result)
    if not (page.sitting.leaving or page.backstage.error):
        yield from (told.text for told in notices(page.sitting.scene))
