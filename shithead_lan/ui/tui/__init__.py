"""The full screen, built on Textual. It shows snapshots, and sends commands.

`launch` runs it. `screens` are made of Textual's widgets and the parts in `base`; `widgets` paint
the card table on a `canvas`; `state` holds what is on screen and what is selected. `app` hands out
the input, in order, and `terminal` reads and restores the terminal itself.
"""

import os

# In the kitty keyboard mode a terminal reports keys, not text, so whatever an input method composes
# is lost. Textual reads this variable once, when it is first imported.
os.environ["TEXTUAL_DISABLE_KITTY_KEY"] = "1"
