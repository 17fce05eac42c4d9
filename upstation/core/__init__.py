"""What every other app stands on: limits, middleware, backups and the site's own pages."""
