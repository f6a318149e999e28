"""The one layer that drives Chromium: for checks, for capturing defaults and for rollouts."""

from hub.moved import Moved, keep_old_modules

keep_old_modules(
    __name__,
    checks=Moved("hub.contract.checks"),
    explorer=Moved("hub.contract.explorer", Step="Probe"),
    marks=Moved("hub.contract.marks", Seed="MarkedState"),
    report=Moved("hub.contract.report"),
    results=Moved("hub.contract.results", Outcome="CheckResult", Results="ResultsByApp"),
    run=Moved("hub.contract.run"),
    sample=Moved("hub.contract.sample"),
    target=Moved("hub.browser.remote", Target="RemoteApp"),
    verdicts=Moved("hub.contract.verdicts"),
    work=Moved("hub.contract.work"),
)
