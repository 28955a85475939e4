"""`tfrepro test`: a whole project's tests on several releases."""
