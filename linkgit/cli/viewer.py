import click

from linkgit.ops import Result

port_option = click.option("--port", type=int, default=3000)


def then_serve(result: Result, port: int) -> Result:
    return result
