"""Route search that knows no game: squares as the bits of an integer, and Dijkstra's algorithm over them."""
