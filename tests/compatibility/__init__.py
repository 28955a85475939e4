"""What a release promised keeps working: its command line, and the files that it stored.

`format_1/` was recorded from commit a433333 by `record.py`. Additions pass; a removal or a rename
fails. Never edit or reformat `format_1/` to make a test pass: users' files cannot be edited either.
"""
