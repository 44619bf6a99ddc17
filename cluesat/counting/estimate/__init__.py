"""Past the budget of the exact count: an estimate from many deals, each made a card at a time."""
