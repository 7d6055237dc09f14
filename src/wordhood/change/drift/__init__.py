"""How far vectors move between models of different periods."""
