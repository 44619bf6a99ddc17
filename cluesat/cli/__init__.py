"""This package is the `cluesat` program. Each command parses its options, calls the library and prints the result.

`app` registers the commands, which are grouped by subject in `games`, `apps` and `experiments`.
"""
