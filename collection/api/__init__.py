"""The REST API over the three tables."""
