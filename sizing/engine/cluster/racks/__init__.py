"""Devices into racks, and racks onto power feeds."""
