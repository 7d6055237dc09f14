"""What is known about each document: sheets, column types and dates."""
