"""What a user asks for: typed options, and suites of them."""
