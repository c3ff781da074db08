"""The terminal, for `dicecup play`."""

TERMINAL = "term"
