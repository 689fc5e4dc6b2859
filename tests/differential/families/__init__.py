"""One module of generators for each family of operators. All are imported automatically."""
