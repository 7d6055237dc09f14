"""One module for each kind of text file, and the table that lists them."""
