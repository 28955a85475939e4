"""A package beside a repro."""
