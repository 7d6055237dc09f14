"""A module for each training method."""
