"""A user's project, built and fitted to each release."""
