from django.urls import path

from upstation.projects.wizard import views

urlpatterns = [
    path("start/", views.start, name="start"),
    path("p/<slug:token>/questions/<slug:name>/", views.step, name="step"),
    path("p/<slug:token>/details/<slug:section>/", views.details, name="details"),
    path("p/<slug:token>/check/", views.check, name="check"),
]
