"""Running trials in environments. `session.Session` is the one way in."""
