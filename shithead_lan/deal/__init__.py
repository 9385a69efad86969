"""The group, the proofs and the locked deck. Knows nothing of Shithead and does no I/O."""
