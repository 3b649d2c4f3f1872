"""Short tasks: their format, their tests, their scripted solutions, and the shipped ones."""
