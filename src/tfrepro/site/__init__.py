"""The static site. It needs no server and no build, and works from a file or under any path."""
