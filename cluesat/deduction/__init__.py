"""The notebook: rules, the CNF encoding, the backbone and explanations."""
