"""HTML for pages and Jupyter. Only `markup.tag` makes markup, so that all else stays text."""
