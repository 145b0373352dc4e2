"""What only the console keeps."""

from qbtserver.console.models.audit import AuditEntry
from qbtserver.console.models.pairs import PairScore
from qbtserver.console.models.surveys import Survey, SurveyAnswer

__all__ = ["AuditEntry", "PairScore", "Survey", "SurveyAnswer"]
