"""The deals that fit a notebook: enumeration, counting, odds and question scores."""
