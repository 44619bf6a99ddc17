"""Cards, the table, events and game records: frozen values, with no solver and no I/O."""
