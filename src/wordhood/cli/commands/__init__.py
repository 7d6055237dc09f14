"""A module for each package of the library that has commands. `main.COMMANDS` lists them."""
