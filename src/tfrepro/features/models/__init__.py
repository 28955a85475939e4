"""Loading saved models in other releases, for `tfrepro models` and for the survey."""
