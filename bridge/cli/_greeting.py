"""What start-up prints: where the page is, how the referee signs in, and where the data is kept."""

import os
import sys
from urllib.parse import quote

import segno
import typer

from bridge.app.assembly import Options, Service, http_url
from bridge.app.whereabouts import TOKEN_VARIABLE
from bridge.links.network import EVERYWHERE, lan_addresses


def greet(service: Service, options: Options) -> None:
    addresses = lan_addresses() if options.host == EVERYWHERE else []
    url, *others = [http_url(address, service.port) for address in addresses] or [service.url]
    referee_url = f"{url}/#token={quote(options.folder.token(), safe='')}"
    # A service manager keeps what is printed as a log, and a log must hold no secret.
    private = sys.stdout.isatty()
    if options.lan:
        _print_qr("Spectators scan this:", f"{url}/#/scoreboard")
        if private:
            _print_qr("The referee scans this, and shows it to no one:", referee_url)
    source = TOKEN_VARIABLE if os.environ.get(TOKEN_VARIABLE) else options.folder.path / "token"
    typer.echo(f"Match:    {service.daemon.match.state.setup.name} (number {service.daemon.current.number})")
    typer.echo(f"Page:     {url}/" + "".join(f" or {other}/" for other in others))
    typer.echo(f"Referee:  {referee_url if private else f'{url}/#token=TOKEN (TOKEN is in {source})'}")
    if service.mqtt_port:
        typer.echo(f"Broker:   port {service.mqtt_port}")
    typer.echo(f"Data:     {options.folder.path}")
    typer.echo("Ctrl-C stops it.")


def _print_qr(title: str, url: str) -> None:
    typer.echo(f"{title} {url}")
    segno.make_qr(url).terminal(compact=True, border=2)
    typer.echo()
