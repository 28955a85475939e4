"""The checks of `tfrepro doctor`. Each reports what it found, and the remedy for what is wrong."""
