"""Turns results into charts and HTML pages."""
