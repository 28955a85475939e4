"""Packages that come from where a project says: a path, a repository, or an index of its own."""
