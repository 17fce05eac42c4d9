"""Proves the NetBox export on a real NetBox: `make netbox`."""
