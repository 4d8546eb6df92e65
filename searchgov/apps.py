from django.contrib.admin import apps


class AdminCenterConfig(apps.AdminConfig):
    default = False
    default_site = "searchgov.admin_site.AdminCenter"
