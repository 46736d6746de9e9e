"""The course's explorers, one module to a subject."""
