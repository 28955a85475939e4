"""`tfrepro stack`: the packages that go with a release."""
