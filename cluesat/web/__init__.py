"""The app in a browser: served from this machine, or built as a site that runs Python itself."""
