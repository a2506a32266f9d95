"""What engineers shorten. A memory is indexed under both spellings, so that either finds it."""

from collections.abc import Sequence
from functools import cache

from linkgit.memory.words import terms

_SPELLINGS = """
2fa=mfa=two factor; a11y=accessibility; admin=administrator; app=application; arg=argument; async=asynchronous
auth=authentication; auth=authorization; cert=certificate; cfg=config=configuration; ci=continuous integration
cli=command line; creds=credentials; db=database; deps=dependencies; dev=development; dir=directory=folder
docs=documentation; e2e=end to end; env=environment; fn=func=function; gcp=google cloud; gh=github
i18n=internationalization=internationalisation; infra=infrastructure; js=javascript; k8s=kubernetes; l10n=localization
lb=load balancer; lib=library; max=maximum; min=minimum; mongo=mongodb; mr=merge request; msg=message; ns=namespace
o11y=observability; oncall=on call; oom=out of memory; org=organization; os=operating system; param=parameter
perf=performance; pg=postgres=postgresql; pkg=package; pr=prs=pull request; prod=production; py=python
qa=quality assurance; regex=regular expression; repo=repository; spec=specification; sso=single sign on; stg=staging
tf=terraform; tls=ssl; tmp=temp=temporary; ts=typescript; ttl=time to live; tz=timezone=time zone; ui=user interface
var=variable; vm=virtual machine; vuln=vulnerability
"""


def other_spellings(stems: Sequence[str]) -> list[str]:
    """The terms of the spellings that a text lacks, for those that it has."""
    held, by_first_term = set(stems), _by_first_term()
    found = {
        term
        for at, stem in enumerate(stems)
        for spelling, others in by_first_term.get(stem, ())
        if list(stems[at : at + len(spelling)]) == spelling
        for term in others
    }
    return sorted(found - held)


@cache
def _by_first_term() -> dict[str, list[tuple[list[str], list[str]]]]:
    found: dict[str, list[tuple[list[str], list[str]]]] = {}
    for group in _SPELLINGS.strip().replace("\n", ";").split(";"):
        for spelling in map(terms, group.split("=")):
            found.setdefault(spelling[0], []).append((spelling, terms(group)))
    return found
