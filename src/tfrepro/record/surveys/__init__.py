"""The surveys' part of the record: one sheet for each probe on each release."""
