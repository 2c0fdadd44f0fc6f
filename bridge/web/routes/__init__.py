"""The HTTP API, one module for each group of routes. To add a group, give its module a `routes` and list it here."""

from bridge.web.routes import (
    boards,
    book,
    campaign,
    checks,
    club,
    commands,
    countdown,
    diagnostics,
    entries,
    garage,
    join,
    live,
    matches,
    setup,
    standings,
    words,
)

ROUTES = [
    *live.routes.declared,
    *commands.routes.declared,
    *countdown.routes.declared,
    *boards.routes.declared,
    *diagnostics.routes.declared,
    *checks.routes.declared,
    *entries.routes.declared,
    *setup.routes.declared,
    *book.routes.declared,
    *matches.routes.declared,
    *join.routes.declared,
    *words.routes.declared,
    *club.routes.declared,
    *garage.routes.declared,
    *standings.routes.declared,
    *campaign.routes.declared,
]
