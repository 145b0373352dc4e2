from django import forms
from django.contrib.auth.models import User

OWNER, ANALYST = "owner", "analyst"


class ColleagueForm(forms.Form):
    name = forms.CharField(max_length=150, help_text="The name that they sign in with.")

    def clean_name(self) -> User:
        colleague = User.objects.filter(username__iexact=self.cleaned_data["name"]).first()
        if colleague is None:
            raise forms.ValidationError("Nobody has this name. An administrator can invite them.")
        return colleague


class RoleForm(ColleagueForm):
    role = forms.ChoiceField(
        choices=[
            (ANALYST, "Analyst: reads and exports the results"),
            (OWNER, "Owner: also changes the study, sees recruiter ids, and erases"),
        ],
        initial=ANALYST,
        widget=forms.RadioSelect,
    )
