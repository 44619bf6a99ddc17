"""The deals that fit a notebook: counted, listed or drawn."""
