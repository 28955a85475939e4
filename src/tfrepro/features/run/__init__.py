"""Running a plan: environments are opened, trials run, verdicts confirmed and recorded."""
