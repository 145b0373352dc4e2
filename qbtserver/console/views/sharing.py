"""Who may see a study, and the log of what left it."""

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from collection.models import Study
from qbtserver.console.access import Request, for_administrators, for_owners
from qbtserver.console.forms.sharing import ANALYST, OWNER, ColleagueForm, RoleForm
from qbtserver.console.models import AuditEntry
from qbtserver.console.views.common import page_of, posted


@for_owners
def sharing(request: Request, study: Study) -> HttpResponse:
    form = RoleForm(posted(request))
    if form.is_valid():
        return _set_role(request, study, form.cleaned_data["name"], form.cleaned_data["role"])
    members = [(account, OWNER) for account in study.owners.order_by("username")]
    members += [(account, ANALYST) for account in study.analysts.order_by("username")]
    page = page_of(request, study.audit_entries.all())
    context = {"study": study, "form": form, "members": members, "page": page}
    return render(request, "console/studies/sharing.html", context)


@for_owners
@require_POST
def unshare(request: Request, study: Study) -> HttpResponse:
    form = ColleagueForm(request.POST)
    if not form.is_valid():
        return redirect("console:sharing", study.slug)
    return _set_role(request, study, form.cleaned_data["name"], None)


@transaction.atomic
def _set_role(request: Request, study: Study, colleague: User, role: str | None) -> HttpResponse:
    if role != OWNER and list(study.owners.all()) == [colleague]:
        messages.error(request, f"{colleague} is the only owner. Add another first.")
        return redirect("console:sharing", study.slug)
    study.owners.remove(colleague)
    study.analysts.remove(colleague)
    if role is not None:
        (study.owners if role == OWNER else study.analysts).add(colleague)
    change = f"{colleague} is now an {role}." if role else f"{colleague} no longer has access."
    AuditEntry.record(AuditEntry.Action.SHARE, request.user, study, change)
    messages.success(request, change)
    if colleague == request.user and role != OWNER:
        return redirect("console:home")
    return redirect("console:sharing", study.slug)


@for_administrators
def log(request: Request) -> HttpResponse:
    page = page_of(request, AuditEntry.objects.select_related("study"))
    return render(request, "console/accounts/log.html", {"page": page})
