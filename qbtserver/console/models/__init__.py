"""What only the console keeps."""

from qbtserver.console.models.audit import AuditEntry
from qbtserver.console.models.surveys import Survey, SurveyAnswer

__all__ = ["AuditEntry", "Survey", "SurveyAnswer"]
