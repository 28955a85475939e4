"""Finding the known failures in a log. The site's box runs the same patterns in a browser."""
