"""Asks people which model has the better neighbours."""
