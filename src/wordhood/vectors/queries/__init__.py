"""Neighbours, similarities and analogies, and how far each can be trusted."""
