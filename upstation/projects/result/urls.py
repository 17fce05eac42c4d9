from django.urls import path

from upstation.projects.result import changing, views

urlpatterns = [
    path("p/<slug:token>/", views.result, name="result"),
    path("p/<slug:token>/adopt/", changing.adopt, name="adopt"),
    path("p/<slug:token>/answer/", changing.answer, name="answer"),
    path("p/<slug:token>/undo/", changing.undo, name="undo"),
    path("p/<slug:token>/design/<slug:part>/", views.design_part, name="design_part"),
]
