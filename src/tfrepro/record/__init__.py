"""The record under `results/`: its format, how a run changes it, and what can be read from it."""
