"""From models to questionnaires."""
