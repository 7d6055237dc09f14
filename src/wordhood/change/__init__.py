"""How words' usage differs over time and between groups."""
