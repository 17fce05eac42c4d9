"""Fits the prediction constants to a folder of measurements, and scores them."""
