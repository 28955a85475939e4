"""Questions that the record answers, with nothing run."""
