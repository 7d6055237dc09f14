"""Tables → charts and pages."""
