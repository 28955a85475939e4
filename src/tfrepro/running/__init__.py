"""What the features that run a user's code share: the request, its trials and their notices."""
