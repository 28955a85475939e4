"""`tfrepro models`: loading saved models in other releases."""
