"""The terminal, for `dicecup play`."""
