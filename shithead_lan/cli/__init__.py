"""The commands: parse options, wire the layers together, turn errors into sentences."""
