"""Reading, writing and merging `.wrench` files."""
