from django.urls import include, path

from campaigns.views import deletion, devices, home, images, joining, whispers

campaign_urlpatterns = [
    path("images/<slug:image>.webp", images.serve_image, name="image"),
    path("delete/", deletion.delete_campaign, name="delete_campaign"),
    path("restore/", deletion.restore_campaign, name="restore_campaign"),
    path("whispers/", whispers.resolve_whisper_locks, name="locked_whispers"),
]

urlpatterns = [
    path("", home.show_home, name="home"),
    path("join/<slug:token>/", joining.join_campaign, name="join"),
    path("seat/<slug:token>/", joining.open_seat_link, name="take_seat"),
    path("account/devices/sign-out/", devices.sign_out_device, name="sign_out_device"),
    path("sign-out/", deletion.sign_out, name="sign_out"),
    path("account/delete/", deletion.delete_account, name="delete_account"),
    path("c/<slug:campaign>/", include(campaign_urlpatterns)),
]
