from django.apps import AppConfig
from django.db.models.signals import post_migrate

from upstation.projects import search_index


class ProjectsConfig(AppConfig):
    name = "upstation.projects"

    def ready(self) -> None:
        post_migrate.connect(search_index.install, sender=self)
