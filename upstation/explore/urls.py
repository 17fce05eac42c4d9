from django.urls import path

from upstation.explore import views

app_name = "explore"
urlpatterns = [
    path("accuracy/", views.accuracy, name="accuracy"),
    path("what-can-it-run/", views.hardware, name="hardware"),
]
