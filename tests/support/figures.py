"""Printing a benchmark's results."""

import json

import click

json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")


def report(figures, as_json):
    if as_json:
        click.echo(json.dumps(figures))
        return
    width = max(map(len, figures))
    click.echo("".join(f"{key:<{width}}  {value}\n" for key, value in figures.items()))
