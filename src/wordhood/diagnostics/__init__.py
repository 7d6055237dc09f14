"""How far vectors can be trusted: reliability across runs, audits of geometry, and remedies."""
