"""The rules editor. Rules go into `screen.RulesEditor`, and the chosen rules or None come out.

`draft` owns the rules while they are edited. The rest only shows it and asks it for changes.

    cards           the list of cards, and the dialog that asks what one of them does
    settings_menu   every setting
    grids           the matrices behind "Advanced"
    draft_dialog    what the editor's dialogs share: undo and help
"""
