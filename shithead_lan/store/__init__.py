"""What is kept on disk: identity, unfinished games, records and scores."""
