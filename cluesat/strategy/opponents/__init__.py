"""EXPERT's reading of the other players. All of it is belief: none of it ever makes a mark."""
