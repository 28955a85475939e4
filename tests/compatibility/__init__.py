"""What a release promised keeps working: its commands, its functions, and the files it stored.

`format_1/` was recorded from commit a433333 by `record.py`, and `commit_2aa5e89/` by
`record_later.py`. Additions pass; a removal or a rename fails. Never edit or reformat those two
folders to make a test pass: users' files cannot be edited either.
"""
