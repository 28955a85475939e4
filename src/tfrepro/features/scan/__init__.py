"""Reading code without running it, to find what a release lacks."""
