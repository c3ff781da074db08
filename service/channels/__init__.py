"""Updates in, messages out, and nothing about games."""
