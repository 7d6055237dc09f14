"""One module for each kind of vector file, and the table that lists them."""
