"""Surveys: measure a whole family of failures on each release, and record what was seen."""
