"""A tree's nodes as arrays: fitting them, finding their margins, and following them to a leaf."""
