"""`tfrepro scan`: reading code without running it, to find what a release lacks.

`project.py` follows the imports between files, and the readers (`expressions.py`, `conditions.py`,
`statements.py`) note each use of TensorFlow. `values.py` defines their terms. `judging.py` looks
the uses up in the API survey, and `findings.py` applies the releases that were asked for.
`behaviour/` adds the warnings of silent changes.
"""
