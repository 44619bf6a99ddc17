"""Everything that is drawn: terminal, HTML, plots and widgets."""
