"""The tables of an experiment, as plain words and figures."""
