"""The behaviour survey: run the same small scripts on every release, and compare the results."""
