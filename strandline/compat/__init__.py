"""What exists only to import or imitate another tool."""
