"""Everything at an edge: archives, feeds, Kafka and the store."""
