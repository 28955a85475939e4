"""The sources of the table: each turns what was recorded into rules and their answers."""
