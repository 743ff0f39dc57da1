"""Where deals come from: numberings and deal files."""
