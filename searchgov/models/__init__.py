from searchgov.models.checks import SavedCheck
from searchgov.models.monthly_mail import MonthlyMail
from searchgov.models.relaunch import EarlierSettings, Sandbox

__all__ = ["EarlierSettings", "MonthlyMail", "Sandbox", "SavedCheck"]
