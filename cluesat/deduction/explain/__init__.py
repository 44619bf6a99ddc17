"""Reasons that a person can follow, for a mark or for a contradiction."""
