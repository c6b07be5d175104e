"""Results as Jupyter shows them: a fragment of HTML with typeset mathematics, which loads nothing."""

from markupsafe import Markup

from certify.checking.decision import Decision
from certify.kernel.errors import InputError
from certify.kernel.statement import Statement
from certify.views import decision as in_words
from certify.views import formulas, words
from certify.views.frame import render
from certify.views.narration import Narration


def decision(shown: Decision) -> str:
    def typeset(text: str) -> Markup:
        try:
            statement = Statement.read(text, shown.given, shown.let)
        except InputError:
            return Markup("<code>{}</code>").format(text)
        return formulas.term(statement.conclusion, statement.names, text)

    told = Narration(shown.checked) if shown.checked and shown else None
    return render(
        "decision.html", decision=shown, typeset=typeset, told=told, math=formulas, view=in_words, words=words
    )
