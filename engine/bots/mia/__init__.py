"""Computer players for Mia."""
