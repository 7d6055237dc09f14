"""Every frequent word's vectors and counts in each period."""
