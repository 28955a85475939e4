"""The API survey: which releases have each name and argument, and what replaces those that go."""
