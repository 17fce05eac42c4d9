from django.apps import AppConfig


class ProjectsConfig(AppConfig):
    name = "upstation.projects"
