"""The parts that every screen is built from. They know nothing of the game.

To add a screen, subclass `BaseScreen` (widgets) or `CanvasScreen` (painted), and push it. To add a
key, add a `Binding` with an `action_` method, and say in `check_action` when it applies: its
`description` is shown in the footer, and its `tooltip` in the menu of all actions. To ask
something, push a dialog. Nothing is polled: another thread calls `wake` when it has news.
"""
