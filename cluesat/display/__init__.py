"""Draws what it is given, and computes no advice: terminal, HTML, plots and widgets."""
