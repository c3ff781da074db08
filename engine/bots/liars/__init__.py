"""Computer players for Liar's Dice."""
