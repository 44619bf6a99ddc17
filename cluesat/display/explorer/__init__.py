"""A position that can be clicked: as a Jupyter widget, and as one offline page."""
