"""Cards, house rules, the referee and views. Knows nothing of cryptography and does no I/O."""
