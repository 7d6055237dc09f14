"""From running text to numbered words."""
