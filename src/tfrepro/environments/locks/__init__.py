"""Locks: their file format, and finding or resolving the one for an environment."""
