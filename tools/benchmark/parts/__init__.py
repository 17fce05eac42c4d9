"""Each module has `measure(run)`, which yields figures. They may use the ORM, on the temporary database."""
