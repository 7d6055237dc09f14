"""Each view turns a query into a `Page`."""
