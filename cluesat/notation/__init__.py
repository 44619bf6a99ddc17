"""Text and JSON in and out, name matching and safe saving."""
