"""Looking after a suite and this machine: locks, the table, lint, environments and images."""
