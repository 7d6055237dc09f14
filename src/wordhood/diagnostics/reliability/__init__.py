"""How far neighbours agree between runs."""
