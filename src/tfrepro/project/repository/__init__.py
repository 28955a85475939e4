"""A user's own project, as `tfrepro test` reads it: its root, its files and its dependencies."""
