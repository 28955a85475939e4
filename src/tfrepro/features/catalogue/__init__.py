"""`tfrepro list` and `tfrepro show`: the known failures."""
