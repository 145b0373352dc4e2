from django.urls import path

from qbtserver.console.views import accounts, home

app_name = "console"

urlpatterns = [
    path("", home.home, name="home"),
    path("login/", accounts.login, name="login"),
    path("logout/", accounts.logout, name="logout"),
    path("welcome/<uidb64>/<token>/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    path("account/token/", accounts.token, name="token"),
    path("people/", accounts.people, name="people"),
    path("people/<int:pk>/", accounts.person, name="person"),
]
