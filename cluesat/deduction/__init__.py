"""What is proved: the notebook, its rules, and the sets of them that make a level."""
