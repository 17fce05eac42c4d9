from django.urls import path

from upstation.accounts import mail, views

app_name = "accounts"
urlpatterns = [
    path("setup/<str:token>/", views.setup, name="setup"),
    path("staff/people/", views.people, name="people"),
    path("staff/people/<int:pk>/", views.person, name="person"),
    path("staff/people/<int:pk>/invite/", views.invite, name="invite"),
    path("staff/company/", views.company, name="company"),
    path("staff/mail/", mail.unsent_mail, name="mail"),
    path("logo.png", views.logo, name="logo"),
]
