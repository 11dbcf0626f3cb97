"""Japanese analysis, features and classifiers. Nothing here touches a network or a store."""
