"""Every write to a project. Views read a request, call one of these, and answer."""
