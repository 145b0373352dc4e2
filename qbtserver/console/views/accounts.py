"""Signing in, one's own password and API token, and the administrators' list of people."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.views.decorators.http import require_POST
from rest_framework.authtoken.models import Token

from qbtserver.console.access import Request, for_administrators, signed_in
from qbtserver.console.accounts import invite, set_password_path
from qbtserver.console.addresses import shareable_link
from qbtserver.console.forms.accounts import InvitationForm
from qbtserver.console.views.common import posted

login = auth_views.LoginView.as_view(template_name="console/accounts/login.html")
logout = auth_views.LogoutView.as_view(next_page="console:login")
welcome = auth_views.PasswordResetConfirmView.as_view(
    template_name="console/accounts/welcome.html",
    post_reset_login=True,
    success_url=reverse_lazy("console:home"),
)


@signed_in
def account(request: Request) -> HttpResponse:
    form = PasswordChangeForm(request.user, posted(request))
    form.fields["old_password"].widget.attrs["autofocus"] = False
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed.")
        return redirect("console:account")
    token = Token.objects.filter(user=request.user).first()
    return render(request, "console/accounts/account.html", {"form": form, "token": token})


@signed_in
@require_POST
def token(request: Request) -> HttpResponse:
    """Revoke the account's token, and show its replacement once if one is asked for."""
    Token.objects.filter(user=request.user).delete()
    if "revoke" in request.POST:
        messages.success(request, "Your API token no longer works.")
        return redirect("console:account")
    context = {"token": Token.objects.create(user=request.user)}
    return render(request, "console/accounts/token.html", context)


@for_administrators
def people(request: Request) -> HttpResponse:
    form = InvitationForm(posted(request))
    if form.is_valid():
        return _invitation(request, invite(**form.cleaned_data))
    context = {"form": form, "accounts": User.objects.order_by("-is_active", "username")}
    return render(request, "console/accounts/people.html", context)


@for_administrators
@require_POST
def person(request: Request, pk: int) -> HttpResponse:
    colleague = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=pk)
    if "disable" not in request.POST:
        return _invitation(request, invite(colleague.username))
    colleague.is_active = False
    # Also voids any link that is still out, and the old password if they are invited back.
    colleague.set_unusable_password()
    colleague.save()
    Token.objects.filter(user=colleague).delete()
    messages.success(request, f"{colleague} can no longer sign in. Their studies are kept.")
    return redirect("console:people")


def _invitation(request: Request, colleague: User) -> HttpResponse:
    link = shareable_link(request, set_password_path(colleague))
    context = {"colleague": colleague, "link": link}
    return render(request, "console/accounts/invitation.html", context)
