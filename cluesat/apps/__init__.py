"""The companion, practice and the explorer. Each takes a command and returns plain data: no printing, no HTML."""
