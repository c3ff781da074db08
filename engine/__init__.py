"""The rules of the games: no I/O, no clock and no text. The dice roller is passed in."""
