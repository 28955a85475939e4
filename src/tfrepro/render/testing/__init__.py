"""The report of `tfrepro test`: for a terminal, as Markdown, as JUnit XML and as JSON."""
