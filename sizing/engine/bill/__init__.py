"""From an inventory to priced lines, for a cluster or a box."""
