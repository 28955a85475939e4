"""The jobs that run things: each is a client of a session, and returns typed values."""
