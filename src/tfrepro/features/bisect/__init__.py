"""Finding the exact release, and then the package, that brought or ended a failure."""
