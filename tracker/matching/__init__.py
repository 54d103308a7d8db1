"""From a name, number or id to a printing or variant, given the catalog's tables."""
