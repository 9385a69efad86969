"""The data folder and the other files: structs go in to be saved, and come out checked.

Each module owns one kind of file. docs/play/reference.md says where they are, and
docs/dev/README.md which versions are read.

    identity, profile          this peer's key, and its player's name
    preferences                the settings of its screen
    journal, tables            an unfinished game, and a table between games, for `resume`
    known_tables               the tables that can be opened again on another evening
    records, scores            finished games, and their results
    rules_files, saved_rules   presets, the files that people write, and rules kept by name
    arena_games, contests      games and contests between bots
    files                      the folder itself, locks and safe writing
"""
