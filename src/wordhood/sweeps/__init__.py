"""Trains and scores a grid of methods and settings."""
