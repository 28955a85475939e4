"""The record, and a run's outcomes, put in front of people."""
