"""All the site's mail. A page only stores it, in django-post-office's table; the `courier` sends it."""
