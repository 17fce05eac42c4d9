"""Staff, their roles, and the company that they quote for."""
