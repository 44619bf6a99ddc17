"""What a seat may see, and the strategies that choose from it."""
