"""Resolve and install environments: spec -> request -> lock -> installed folder."""
