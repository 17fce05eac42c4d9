"""From pools of GPUs to one inventory: nodes, storage, networks and racks. `stages` calls them in order."""
