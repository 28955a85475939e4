"""What the commands share: options, and the reports that they write."""
