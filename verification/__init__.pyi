from . import catalogue as catalogue
from .claim import Evidence as Evidence
from .claim import Verdict as Verdict
from .report.folder import write_report as write_report
from .report.pages import errata as errata
from .runner import Audit as Audit
from .runner import verify as verify
