"""What the components in `assets` are sent, whether by a server, a worker, Jupyter or a saved page."""
