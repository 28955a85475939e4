"""The recorded verdicts in words, tables and generated files."""
