from django.urls import path

from upstation.projects.result import views

urlpatterns = [
    path("p/<slug:token>/", views.result, name="result"),
    path("p/<slug:token>/adopt/", views.adopt, name="adopt"),
]
