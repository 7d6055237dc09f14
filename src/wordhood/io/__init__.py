"""Users' files, stored folders and public data sets."""
