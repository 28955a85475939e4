"""Where a worker process lives. Every backend speaks to the same worker in the same way."""
