"""The package survey: which versions of a package work beside each release."""
