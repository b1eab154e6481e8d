"""`landwatch credentials`."""

import shlex

import click


@click.command()
@click.option("--site", required=True)
@click.option("--hours", default=12, show_default=True, help="How long they hold.")
def command(site: str, hours: int) -> None:
    """Print S3 keys that can upload to one site, as a shell's variables."""
    from landwatch.client.connection import Connection, site_path

    with Connection.find() as connection:
        given = connection.call("POST", f"{site_path(site)}/credentials", params={"hours": hours})
    variables = {
        "AWS_ENDPOINT_URL": given["endpoint"],
        "AWS_REGION": given["region"],
        "AWS_ACCESS_KEY_ID": given["access_key"],
        "AWS_SECRET_ACCESS_KEY": given["secret_key"],
        "AWS_SESSION_TOKEN": given["session_token"],
        "UPLOAD_TO": f"s3://{given['bucket']}/{given['prefix']}",
    }
    click.echo(f"# Valid until {given['expires_at']}")
    for name, value in variables.items():
        click.echo(f"export {name}={shlex.quote(value)}")
