"""Cutting a syntax tree down. Nothing here runs a script; `workflows/reduce` does."""
