"""What each reader is told. A view sees a game only through `Game.view`."""
