"""What one file says of its variables, times and places."""
