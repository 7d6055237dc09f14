"""Runs the steps of a study, and owns its folder."""
