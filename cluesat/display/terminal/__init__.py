"""Screens for a terminal. Names go in as `Text`, never as markup, with control characters spelled out."""
