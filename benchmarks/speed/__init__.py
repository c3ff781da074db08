"""One module a measure. Each has `measure(folder, scale)`, which returns its figures.

Tables are in mid-game, with one cup, in a group of four players who also get private messages. Half play Mia
and half Liar's Dice. Under real processes Redis is append-only, and syncs every write.
"""
