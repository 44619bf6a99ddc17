"""Plots, as matplotlib figures. None touches pyplot or its global state."""

from cluesat.extras import need

need("plots", "Plotting")
