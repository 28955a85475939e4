"""A package for each thing that a user can ask, with its function, result, text and command."""
