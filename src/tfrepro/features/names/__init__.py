"""`tfrepro api`: which releases have a name, and what replaces it."""
