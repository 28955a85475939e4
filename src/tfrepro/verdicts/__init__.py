"""What an observation means. The same observation always gets the same verdict."""
