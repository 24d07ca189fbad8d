from opconform.cli.commands import app

app(prog_name="opconform")
