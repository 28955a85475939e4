"""`tfrepro compare`: what an upgrade breaks and heals."""
