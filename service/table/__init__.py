"""A table and its referee: lobby, seats, clocks, plans and votes. Pure: no I/O and no text."""
