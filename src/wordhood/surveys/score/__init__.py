"""From returned answers to scores."""
