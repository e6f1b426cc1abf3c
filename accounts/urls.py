from django.urls import path

from accounts.views import account, sessions, sign_up

urlpatterns = [
    path("sign-in/", sessions.sign_in, name="sign_in"),
    path("sign-up/", sign_up.sign_up, name="sign_up"),
    path("sign-up/<slug:token>/", sign_up.sign_up_by_link, name="sign_up_by_link"),
    path("account/", account.edit_account, name="account"),
    path("account/password/", account.change_password, name="change_password"),
    path("reset/<slug:token>/", account.reset_password, name="reset_password"),
]
