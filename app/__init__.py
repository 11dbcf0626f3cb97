"""A living almanac of what people do in which season, and of what causes what."""
