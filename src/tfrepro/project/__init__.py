"""What people wrote: the matrix, the catalogue, scripts and notebooks. Nothing here runs them."""
