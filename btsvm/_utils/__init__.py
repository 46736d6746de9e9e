"""What the other parts share: checks on arguments, array types and wording."""
