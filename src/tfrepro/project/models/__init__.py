"""Saved models: their formats, and the probes that make the models of the survey."""
