"""When no deal fits a record: what was likely meant."""
