"""The GPU fabric, the front-end, the storage network and the out-of-band network."""
