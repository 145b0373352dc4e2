from django import forms
from django.contrib.auth.models import User


class InvitationForm(forms.Form):
    name = forms.CharField(
        max_length=150,
        validators=[User.username_validator],
        help_text="What they will sign in with. An email address will do; no mail is sent.",
    )
    administrator = forms.BooleanField(
        required=False, label="Administrator: sees every study, and invites others"
    )

    def clean_name(self) -> str:
        name = User.normalize_username(self.cleaned_data["name"])
        if User.objects.filter(username__iexact=name).exists():
            raise forms.ValidationError("Someone already has this name.")
        return name
