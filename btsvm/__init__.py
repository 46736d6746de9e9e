"""The helper behind the course."""
