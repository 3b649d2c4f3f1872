"""The fan: a scripted test player with a random team and side trips, and the judge that checks each of its calls."""
