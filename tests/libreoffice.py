"""LibreOffice Calc, which saves files as a real spreadsheet does."""

import subprocess

from tests.deployment.programs import program

# The locale, and "always recalculate on load".
SETTINGS = """<?xml version="1.0"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Setup/L10N">
<prop oor:name="ooSetupSystemLocale"><value>{locale}</value></prop></item>
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item>
</oor:items>"""


def saved_by_calc(folder, files, to, locale="en-US", opened_as=None):
    """Opens each of `files` (bytes by name), and gives the bytes that Calc saves, by the name's stem."""
    profile, out = folder / "profile" / "user", folder / "saved"
    profile.mkdir(parents=True, exist_ok=True)
    (profile / "registrymodifications.xcu").write_text(SETTINGS.format(locale=locale))
    for name, content in files.items():
        (folder / name).write_bytes(content)
    command = [program("soffice"), f"-env:UserInstallation={profile.parent.as_uri()}", "--headless"]
    command += [f"--infilter={opened_as}"] if opened_as else []
    command += ["--convert-to", to, "--outdir", out, *files]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return {path.stem: path.read_bytes() for path in out.glob(f"*.{to.partition(':')[0]}")}
