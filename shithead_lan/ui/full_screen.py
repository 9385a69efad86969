"""The full-screen face."""

from shithead_lan.ui.face import Evening, Look
from shithead_lan.ui.lettering import safe
from shithead_lan.ui.screen.app import Stir, app_for, run_app
from shithead_lan.ui.screen.evening_page import EveningPage
from shithead_lan.ui.streams import write_out
from shithead_lan.ui.table_talk import tell_result


def run_full_screen(evening: Evening, look: Look) -> None:
    page = EveningPage(evening, look.pace)
    app = app_for(page, look)
    page.stir = lambda: app.is_running and app.post_message(Stir())
    try:
        with page.backstage:
            run_app(app, page.stop)
    finally:
        if (scene := page.last_ending) and scene.result:
            ascii = look.for_stdout().ascii
            write_out(
                "".join(f"{safe(line, ascii)}\n" for line in tell_result(scene, scene.result))
            )
