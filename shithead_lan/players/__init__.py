"""What chooses a move: built-in bots, bot programs, and the arena that ranks them."""
