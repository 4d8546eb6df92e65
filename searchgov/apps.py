from django.contrib.admin import apps


class AdminCenterConfig(apps.SimpleAdminConfig):
    """The screens load with the URLs, so commands start without them."""

    default = False
    default_site = "searchgov.admin_site.AdminCenter"
